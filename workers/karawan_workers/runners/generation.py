"""Greedy decoding through transformers, under the rules of `loops`."""

from collections.abc import Callable
from typing import Any

import torch

from batching import Transcript
from loops import transcript


def generate(
    model: Any,
    inputs: Any,
    limits: list[int],
    decode: Callable[[list[int]], str],
    **options: Any,
) -> list[Transcript]:
    """Return a transcript for each row of `inputs`, which stops at its own limit."""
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
