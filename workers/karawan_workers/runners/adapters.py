"""Keeping a batch's padding out of the length adapters of SeamlessM4T and w2v-BERT."""

from typing import Any

import torch


def run_clip_by_clip(adapter: Any) -> None:
    """Its strided convolution reads past a clip's last frame, so each row is cut to its length first."""
    forward = adapter.forward

    def unpadded(hidden_states: torch.Tensor, attention_mask: torch.Tensor, **_: Any) -> torch.Tensor:
        rows = zip(hidden_states, attention_mask.sum(-1).tolist(), strict=True)
        adapted = [forward(row[None, :length], attention_mask=None)[0] for row, length in rows]
        return torch.nn.utils.rnn.pad_sequence(adapted, batch_first=True)

    adapter.forward = unpadded
