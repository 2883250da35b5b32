"""From stored hypotheses to every row that the reports read. It happens once, so that pages stay quick."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from sqlalchemy import delete
from sqlalchemy.orm import Session

from karawan.arabic.normalizers import NORMALIZERS
from karawan.core.database import now
from karawan.evaluation import difficulty, erasure, error_analysis, hypotheses, targets
from karawan.evaluation.difficulty import FREQUENCY, LENGTH
from karawan.evaluation.groups import GAP, SPOKEN, Group
from karawan.evaluation.models import Confusion, Evaluation, Score, SpeakerScore, WorstClip
from karawan.evaluation.targets import Scored
from karawan.scoring import figures
from karawan.scoring.counts import Counts, count, total
from karawan.scoring.figures import BySpeaker, Figure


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

    for table in (Score, SpeakerScore, Confusion, WorstClip):
        session.execute(delete(table).filter_by(evaluation_id=evaluation.id))
    session.add_all(
        Score(evaluation_id=evaluation.id, **group._asdict(), **vars(figure))
        for group, figure in _figures(scored).items()
    )
    session.add_all(_speaker_scores(evaluation.id, scored))
    session.add_all(error_analysis.confusions(evaluation.id, transcribed))
    session.add_all(error_analysis.worst_clips(evaluation.id, transcribed))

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


def _speaker_scores(evaluation_id: int, scored: Sequence[Scored]) -> Iterator[SpeakerScore]:
    own = defaultdict(list)
    for each in scored:
        own[each.clip.subset, each.clip.country, each.clip.speaker].append(each)
    for (subset, country, speaker), clips in own.items():
        place = {"evaluation_id": evaluation_id, "subset": subset, "country": country, "speaker": speaker}
        counts = total(each.counts for each in clips)
        yield SpeakerScore(**place, **counts._asdict(), audio_sha256s=[each.clip.sha256 for each in clips])
