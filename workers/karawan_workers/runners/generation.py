"""The rules for models that write token by token, and so may never stop.

A clip's token limit follows its own duration. Text that ends by itself is never touched. Text that runs
into the limit while repeating itself is cut back to the first copy, and is marked as looped.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch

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


def generate(
    model: Any,
    inputs: Any,
    limits: list[int],
    decode: Callable[[list[int]], str],
    **options: Any,
) -> list[Transcript]:
    """Decode greedily through transformers, with a limit for each row."""
    allowed = torch.tensor(limits, device=model.device)
    steps = 0

    def spent(_tokens: torch.Tensor, _scores: Any, **_: Any) -> torch.Tensor:
        nonlocal steps
        steps += 1
        return allowed <= steps

    rows = model.generate(
        **inputs.to(model.device, model.dtype),
        **options,
        num_beams=1,
        do_sample=False,
        max_new_tokens=max(limits),
        stopping_criteria=[spent],
    )
    stops = set(torch.tensor(model.generation_config.eos_token_id).flatten().tolist())
    transcripts = []
    for row, limit in zip(rows[:, -steps:].tolist(), limits, strict=True):
        length = next((n for n, token in enumerate(row[:limit]) if token in stops), limit)
        transcripts.append(transcript(decode(row[:length]), ended=length < limit))
    return transcripts
