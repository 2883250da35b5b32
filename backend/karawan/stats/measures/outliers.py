"""Recordings that are far longer, shorter, faster or slower than their country's others."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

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
    seconds = np.array([clip.seconds for clip in clips])
    rates = np.array([clip.sentence.words for clip in clips]) / seconds
    length, speed = _scores(seconds), _scores(rates)
    by_kind = np.column_stack([length, -length, speed, -speed])
    for n in np.flatnonzero(by_kind.max(axis=1) > LIMIT).tolist():
        kind, score = KINDS[by_kind[n].argmax()], float(by_kind[n].max())
        yield Outlier(clips[n].id, clips[n].voice.country, kind, score, clips[n].seconds, float(rates[n]))


def _scores(values: NDArray[Any]) -> NDArray[Any]:
    """Score on a log scale, on which half the usual length is as odd as twice the usual length."""
    offsets = np.log(values) - np.median(np.log(values))
    return np.asarray(offsets / max(_MAD_TO_DEVIATION * np.median(np.abs(offsets)), _MIN_DEVIATION))
