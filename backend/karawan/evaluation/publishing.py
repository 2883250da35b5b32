"""From stored hypotheses to every row that the reports read. It happens once, so that pages stay quick."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import delete, insert
from sqlalchemy.orm import Session

from karawan.arabic.normalizers import NORMALIZERS
from karawan.core.database import now
from karawan.evaluation import difficulty, erasure, hypotheses, targets
from karawan.evaluation.difficulty import FREQUENCY, LENGTH
from karawan.evaluation.groups import GAP, SPOKEN, Group
from karawan.evaluation.models import Confusion, Evaluation, Score, SpeakerScore, WorstClip
from karawan.evaluation.targets import Clip
from karawan.scoring import alignment, figures
from karawan.scoring.counts import Counts, count, total
from karawan.scoring.figures import BySpeaker, Figure

CONFUSIONS_KEPT = 15
WORST_KEPT = 10

Row = dict[str, Any]


class Scored(NamedTuple):
    clip: Clip
    said: str
    written: str
    counts: Counts


def publish(session: Session, evaluation: Evaluation, recognizer_id: int) -> None:
    """Replace the evaluation's results. A recording with no hypothesis counts as an empty one."""
    if evaluation.release:
        # A withdrawal locks the release and then the erasure, and the same order here keeps a deadlock away.
        session.refresh(evaluation.release, with_for_update={"read": True})
        evaluation.release_revision = evaluation.release.revision
    erasure.hold_off(session)
    target = targets.of(evaluation)
    heard, normalize = hypotheses.stored(session, recognizer_id, target), NORMALIZERS[target.normalizer]
    scored = []
    for clip in target.clips(session):
        said = normalize(clip.text)
        written = normalize(heard[clip.sha256].text) if clip.sha256 in heard else ""
        scored.append(Scored(clip, said, written, count(said, written)))
    transcribed = [each for each in scored if each.clip.sha256 in heard]

    session.execute(delete(Score).filter_by(evaluation_id=evaluation.id))
    session.add_all(
        Score(evaluation_id=evaluation.id, **group._asdict(), **vars(figure))
        for group, figure in _figures(scored).items()
    )
    by_dialect = _by_dialect(transcribed)
    for table, rows in [
        (SpeakerScore, list(_speaker_rows(scored))),
        (Confusion, list(_confusion_rows(by_dialect))),
        (WorstClip, list(_worst_rows(by_dialect))),
    ]:
        session.execute(delete(table).filter_by(evaluation_id=evaluation.id))
        if rows:
            session.execute(insert(table).values(evaluation_id=evaluation.id), rows)

    evaluation.recognizer_id, evaluation.normalizer = recognizer_id, target.normalizer
    evaluation.devices = sorted({row.device for row in heard.values() if row.device})
    evaluation.failed_clips = len(scored) - len(transcribed)
    evaluation.looped_clips = sum(heard[each.clip.sha256].looped for each in transcribed)
    evaluation.finished_at = now()


def with_means(found: Mapping[Group, Figure | None]) -> dict[Group, Figure]:
    """Drop the groups that have no figure, and add each subset's mean over countries."""
    known = {group: figure for group, figure in found.items() if figure}
    countries = defaultdict(list)
    for group, figure in known.items():
        if group.subset and group.field == "country":
            countries[Group(group.subset, "country")].append(figure)
    return known | {group: figures.mean(each) for group, each in countries.items()}


def _figures(scored: Sequence[Scored]) -> dict[Group, Figure]:
    alike = defaultdict(list)
    for each in scored:
        alike[each.clip.speaker, each.clip.groups].append(each.counts)
    members = defaultdict(list)
    for (speaker, groups), counts in alike.items():
        summed = total(counts)
        for group in groups:
            members[group].append((speaker, summed))
    for group, speaker, counted in _by_difficulty(scored):
        members[group].append((speaker, counted))
    tallies: dict[Group, BySpeaker] = {group: figures.by_speaker(each) for group, each in members.items()}
    found = {group: figures.pooled(each) for group, each in tallies.items()}
    dialectal, accented = SPOKEN
    for group, counts_of in tallies.items():
        if group[:2] == (dialectal, "country") and (other := tallies.get(group._replace(subset=accented))):
            found[group._replace(subset=GAP)] = figures.difference(counts_of, other)
    return with_means(found)


def _by_difficulty(scored: Sequence[Scored]) -> Iterator[tuple[Group, str, Counts]]:
    bands = difficulty.frequency_bands(each.said for each in scored)
    for clip, said, written, counts in scored:
        yield Group(clip.subset, LENGTH, difficulty.band(LENGTH, clip.seconds)), clip.speaker, counts
        for code, part in difficulty.by_frequency(said, written, bands).items():
            yield Group(clip.subset, FREQUENCY, code), clip.speaker, part


def _speaker_rows(scored: Sequence[Scored]) -> Iterator[Row]:
    own = defaultdict(list)
    for each in scored:
        own[each.clip.subset, each.clip.country, each.clip.speaker].append(each)
    for (subset, country, speaker), clips in own.items():
        yield total(each.counts for each in clips)._asdict() | {
            "subset": subset,
            "country": country,
            "speaker": speaker,
            "audio_sha256s": [each.clip.sha256 for each in clips],
        }


def _by_dialect(scored: Sequence[Scored]) -> dict[tuple[str, ...], list[Scored]]:
    """Part the clips that have errors by the dialects they count under, of which the first is all."""
    parts = defaultdict(list)
    for each in scored:
        if each.counts.word_errors:
            parts["", *each.clip.dialects].append(each)
    return parts


def _confusion_rows(parts: Mapping[tuple[str, ...], Sequence[Scored]]) -> Iterator[Row]:
    tallies: dict[tuple[str, str], Counter[alignment.Pair]] = defaultdict(Counter)
    for dialects, scored in parts.items():
        words = alignment.word_confusions((each.said, each.written) for each in scored)
        for unit, found in [("word", words), ("letter", alignment.letter_confusions(words))]:
            for dialect in dialects:
                tallies[dialect, unit].update(found)
    for (dialect, unit), found in tallies.items():
        for rank, ((said, written), times) in enumerate(found.most_common(CONFUSIONS_KEPT)):
            yield {
                "dialect": dialect,
                "unit": unit,
                "rank": rank,
                "said": said,
                "written": written,
                "times": times,
            }


def _worst_rows(parts: Mapping[tuple[str, ...], Sequence[Scored]]) -> Iterator[Row]:
    def worst(scored: Sequence[Scored]) -> list[Scored]:
        return heapq.nlargest(
            WORST_KEPT, scored, key=lambda each: (each.counts.wer or 0, each.counts.cer or 0)
        )

    candidates: dict[str, list[Scored]] = defaultdict(list)
    for dialects, scored in parts.items():
        found = worst(scored)
        for dialect in dialects:
            candidates[dialect] += found
    for dialect, found in candidates.items():
        for rank, (clip, said, written, _counts) in enumerate(worst(found)):
            audio = {"audio_sha256": clip.sha256, "audio_key": clip.audio_key}
            yield {"dialect": dialect, "rank": rank, "said": said, "written": written, **audio}
