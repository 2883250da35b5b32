"""A model's commonest confusions and worst recordings, in all dialects together and in each."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from karawan.evaluation.models import Confusion, WorstClip
from karawan.evaluation.targets import Scored
from karawan.scoring import alignment

CONFUSIONS_KEPT = 15
WORST_KEPT = 10


def confusions(evaluation_id: int, scored: Sequence[Scored]) -> Iterator[Confusion]:
    tallies: dict[tuple[str, str], Counter[alignment.Pair]] = defaultdict(Counter)
    for dialects, part in _by_dialect(scored).items():
        words = alignment.word_confusions((each.said, each.written) for each in part)
        for unit, found in [("word", words), ("letter", alignment.letter_confusions(words))]:
            for dialect in dialects:
                tallies[dialect, unit].update(found)
    for (dialect, unit), found in tallies.items():
        place = {"evaluation_id": evaluation_id, "dialect": dialect, "unit": unit}
        for rank, ((said, written), times) in enumerate(found.most_common(CONFUSIONS_KEPT)):
            yield Confusion(**place, rank=rank, said=said, written=written, times=times)


def worst_clips(evaluation_id: int, scored: Sequence[Scored]) -> Iterator[WorstClip]:
    candidates: dict[str, list[Scored]] = defaultdict(list)
    for dialects, part in _by_dialect(scored).items():
        for dialect in dialects:
            candidates[dialect] += part
    for dialect, found in candidates.items():
        worst = heapq.nlargest(
            WORST_KEPT, found, key=lambda each: (each.counts.wer or 0, each.counts.cer or 0)
        )
        for rank, (clip, said, written, _counts) in enumerate(worst):
            place = {"evaluation_id": evaluation_id, "dialect": dialect, "rank": rank}
            yield WorstClip(
                **place, audio_sha256=clip.sha256, audio_key=clip.audio_key, said=said, written=written
            )


def _by_dialect(scored: Sequence[Scored]) -> dict[tuple[str, ...], list[Scored]]:
    """Part the clips that have errors by the dialects they count under, of which the first is all."""
    parts = defaultdict(list)
    for each in scored:
        if each.counts.word_errors:
            parts["", *each.clip.dialects].append(each)
    return parts
