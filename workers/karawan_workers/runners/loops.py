"""The rules for models that write token by token, and so may never stop.

A clip's token limit follows its own duration. Text that ends by itself is never touched. Text that runs
into the limit while repeating itself is cut back to the first copy, and is marked as looped.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from batching import RATE, Audio, Transcript

_MIN_REPEATS = 3


@dataclass(frozen=True)
class Allowance:
    """Fast Arabic has about 20 letters a second, and a subword vocabulary needs a token for every two."""

    base: int = 24
    per_second: int = 20

    def limit(self, audio: Audio) -> int:
        return self.base + math.ceil(self.per_second * len(audio) / RATE)

    @property
    def settings(self) -> dict[str, Any]:
        return {
            "beams": 1,
            "token_limit": f"{self.base} + {self.per_second} per second",
            "loops": "cut to the first copy",
        }


def transcript(text: str, *, ended: bool) -> Transcript:
    if not ended:
        # The limit may have fallen inside the last word, or inside its last letter.
        words, letters = text.split()[:-1], text.rstrip("\ufffd")
        if end := _end_of_first_copy(words):
            return Transcript(" ".join(words[:end]), looped=True)
        if end := _end_of_first_copy(letters):
            return Transcript(letters[:end], looped=True)
    return Transcript(text)


def _end_of_first_copy(units: Sequence[str]) -> int | None:
    """Find the longest tail that is one run repeated, and return where the first run ends."""
    ends = []
    for period in range(1, len(units) // _MIN_REPEATS + 1):
        end = len(units)
        while end > period and units[end - 1] == units[end - 1 - period]:
            end -= 1
        if len(units) - end >= (_MIN_REPEATS - 1) * period:
            ends.append(end)
    return min(ends, default=None)
