"""How alike countries are."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

# By two country codes. None where a country's vector is all zeros, and so points nowhere.
Similarity = dict[str, dict[str, float | None]]


def cosines(countries: Sequence[str], runs: Sequence[NDArray[Any]]) -> Similarity:
    """Return the mean cosine of each pair of countries. Each run is a matrix with a row per country."""
    with np.errstate(invalid="ignore"):
        units = [run / np.linalg.norm(run, axis=1, keepdims=True) for run in runs]
    mean = np.mean([unit @ unit.T for unit in units], axis=0).clip(-1, 1)
    return {
        one: {
            other: None if math.isnan(value) else value for other, value in zip(countries, row, strict=True)
        }
        for one, row in zip(countries, mean.tolist(), strict=True)
    }
