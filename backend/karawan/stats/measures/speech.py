"""How much speech there is, and how fast it is spoken: the paper's Tables 2 and 3."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from karawan.stats.measures.clips import Clip, grouped


@dataclass(frozen=True)
class Speech:
    """Counts and sums, from which the rates derive. So parts always add up to their whole."""

    utterances: int
    speakers: int
    seconds: float
    shortest_s: float
    longest_s: float
    words: int

    @property
    def hours(self) -> float:
        return self.seconds / 3600

    @property
    def mean_s(self) -> float:
        return self.seconds / self.utterances

    @property
    def words_per_utterance(self) -> float:
        return self.words / self.utterances

    @property
    def words_per_second(self) -> float:
        return self.words / self.seconds


def by_subset_and_dialect(clips: Iterable[Clip]) -> dict[str, dict[str, Speech]]:
    subsets = grouped(clips, lambda clip: clip.sentence.subset)
    return {
        subset: {dialect: _of(part) for dialect, part in grouped(whole, lambda c: c.voice.dialect).items()}
        for subset, whole in subsets.items()
    }


def _of(clips: Collection[Clip]) -> Speech:
    seconds = [clip.seconds for clip in clips]
    speakers = {clip.voice.id for clip in clips}
    words = sum(clip.sentence.words for clip in clips)
    return Speech(len(clips), len(speakers), math.fsum(seconds), min(seconds), max(seconds), words)


def together(parts: Collection[Speech]) -> Speech:
    """Add up dialects of one subset. A speaker has one dialect, so none is counted twice."""
    return Speech(
        sum(part.utterances for part in parts),
        sum(part.speakers for part in parts),
        math.fsum(part.seconds for part in parts),
        min(part.shortest_s for part in parts),
        max(part.longest_s for part in parts),
        sum(part.words for part in parts),
    )
