"""Rates with their uncertainty, which comes from who was recorded.

One speaker's recordings resemble each other, so the speaker is the unit: each is left out in turn (the
jackknife), and the interval uses Student's t.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

CONFIDENCE = 0.95

# Each speaker's errors, and the words or characters of their references.
Tallies = Mapping[str, tuple[int, int]]


@dataclass(frozen=True)
class Estimate:
    """A rate in percent, or a difference in points. Without two speakers it has no error."""

    value: float
    standard_error: float | None = None
    freedom: float | None = None

    @property
    def margin(self) -> float | None:
        """Half the width of the 95% interval."""
        if self.standard_error is None:
            return None
        from scipy.special import stdtrit

        return self.standard_error * float(stdtrit(self.freedom, (1 + CONFIDENCE) / 2))

    @property
    def interval(self) -> tuple[float, float] | None:
        return None if (margin := self.margin) is None else (self.value - margin, self.value + margin)

    @property
    def p_value(self) -> float | None:
        """The two-sided p-value of the hypothesis that the true value is zero."""
        if not self.standard_error:
            return None if self.standard_error is None else float(self.value == 0)
        from scipy.special import stdtr

        return 2 * float(stdtr(self.freedom, -abs(self.value) / self.standard_error))


def contrast(*terms: tuple[int, Tallies]) -> Estimate:
    """Estimate a sum of pooled rates, each with its sign. A speaker is left out of all terms together.

    One term is a plain rate. Two over the same speakers are a paired difference.
    """
    speakers = sorted({speaker for _sign, tallies in terms for speaker in tallies})
    value, left_out, is_defined = 0.0, [0.0] * len(speakers), True
    for sign, tallies in terms:
        errors, units = map(sum, zip(*tallies.values(), strict=True))
        value += sign * 100 * errors / units
        for n, speaker in enumerate(speakers):
            own_errors, own_units = tallies.get(speaker, (0, 0))
            if own_units == units:
                is_defined = False
            else:
                left_out[n] += sign * 100 * (errors - own_errors) / (units - own_units)
    if not is_defined:
        return Estimate(value)
    freedom = min(len(tallies) for _sign, tallies in terms) - 1
    centre = fmean(left_out)
    variance = (len(speakers) - 1) * fmean((each - centre) ** 2 for each in left_out)
    return Estimate(value, math.sqrt(variance), freedom)


def mean(estimates: Sequence[Estimate]) -> Estimate:
    """Average independent estimates with equal weights. It has an interval only if each of them has."""
    value = fmean(each.value for each in estimates)
    parts = [
        ((each.standard_error / len(estimates)) ** 2, each.freedom)
        for each in estimates
        if each.standard_error is not None and each.freedom
    ]
    if len(parts) < len(estimates):
        return Estimate(value)
    variance = sum(part for part, _freedom in parts)
    # Welch and Satterthwaite's degrees of freedom.
    spread = sum(part**2 / freedom for part, freedom in parts)
    return Estimate(value, math.sqrt(variance), variance**2 / spread if spread else len(parts))
