"""How alike countries are."""

import math
from collections.abc import Sequence
from operator import mul
from statistics import fmean

# By two country codes. None where a country's vector is all zeros, and so points nowhere.
Similarity = dict[str, dict[str, float | None]]
Vector = Sequence[float]
Matrix = Sequence[Vector]


def cosines(countries: Sequence[str], runs: Sequence[Matrix]) -> Similarity:
    """Return the mean cosine of each pair of countries. Each run is a matrix with a row per country."""
    return {
        one: {other: _mean_cosine([(run[m], run[n]) for run in runs]) for n, other in enumerate(countries)}
        for m, one in enumerate(countries)
    }


def _mean_cosine(pairs: Sequence[tuple[Vector, Vector]]) -> float | None:
    try:
        mean = fmean(sum(map(mul, a, b)) / math.hypot(*a) / math.hypot(*b) for a, b in pairs)
    except ZeroDivisionError:
        return None
    return max(-1, min(mean, 1))
