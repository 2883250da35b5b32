"""Recordings that are far longer, shorter, faster or slower than their country's others."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median

from karawan.stats.measures.clips import Clip, grouped

# Iglewicz and Hoaglin's limit for a z-score made of medians, which the outliers themselves cannot move.
LIMIT = 3.5
MIN_CLIPS = 10
# How many of each kind a country keeps. All are counted.
KEPT = 10
KINDS = ("long", "short", "fast", "slow")

_MAD_TO_DEVIATION = 1.4826
# Where most clips are exactly alike, any other would stand out. This asks for a difference of 42%.
_MIN_DEVIATION = 0.1


@dataclass(frozen=True)
class Outlier:
    recording_id: str
    country: str
    kind: str
    score: float
    seconds: float
    words_per_second: float


def find(clips: Iterable[Clip]) -> list[Outlier]:
    """Return the outliers, worst first. A clip that is unusual in two ways is listed for the worse.

    Each subset of each country is judged apart, since formal sentences run three times as long.
    """
    spoken = (clip for clip in clips if clip.sentence.words)
    groups = grouped(spoken, lambda clip: (clip.voice.country, clip.sentence.subset)).values()
    found = [outlier for group in groups if len(group) >= MIN_CLIPS for outlier in _among(group)]
    return sorted(found, key=lambda outlier: (-outlier.score, outlier.recording_id))


def _among(clips: Sequence[Clip]) -> Iterable[Outlier]:
    rates = [clip.sentence.words / clip.seconds for clip in clips]
    lengths, speeds = _scores([clip.seconds for clip in clips]), _scores(rates)
    for clip, rate, length, speed in zip(clips, rates, lengths, speeds, strict=True):
        if abs(length) > LIMIT or abs(speed) > LIMIT:
            by_kind = [length, -length, speed, -speed]
            kind = KINDS[by_kind.index(score := max(by_kind))]
            yield Outlier(clip.id, clip.voice.country, kind, score, clip.seconds, rate)


def _scores(values: Sequence[float]) -> list[float]:
    """Score on a log scale, on which half the usual length is as odd as twice the usual length."""
    logs = list(map(math.log, values))
    usual = median(logs)
    deviation = max(_MAD_TO_DEVIATION * median(abs(each - usual) for each in logs), _MIN_DEVIATION)
    return [(each - usual) / deviation for each in logs]
