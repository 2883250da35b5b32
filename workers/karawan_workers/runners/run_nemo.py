# /// script
# requires-python = ">=3.11"
# # NeMo calls torch.jit.script, which torch 2.16 lacks.
# dependencies = ["kenlm", "nemo-toolkit[asr]>=3,<4", "pyctcdecode", "soundfile", "torch>=2.13,<2.16"]
#
# [tool.uv]
# # pyctcdecode asks for NumPy 1, and works with 2.
# override-dependencies = ["numpy>=2"]
# ///
"""NeMo's Conformer and FastConformer through their CTC head: greedily, or with an n-gram language model."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

import checkpoints
from batching import Audio, Transcript
from protocol import Model, Order, count_parameters, serve

# The leaderboard's weights for the language model and for each word, and pyctcdecode's default beam.
ALPHA, BETA, BEAMS = 0.5, 1.0, 100

Decoder = Callable[[torch.Tensor], str]


def load(order: Order) -> Model:
    # NeMo prints as it is imported, so this waits until `serve` has moved the replies out of its way.
    from nemo.collections.asr.models import ASRModel

    path, dtype = order.checkpoint.fetch("*.nemo"), order.dtype()
    found = [path] if path.suffix == ".nemo" else list(path.glob("*.nemo"))
    if len(found) != 1:
        raise ValueError("It has no config.json, no hyperparams.yaml, and not exactly one .nemo file.")
    model = ASRModel.restore_from(str(found[0]), map_location=order.device.kind).eval()
    head = getattr(model, "ctc_decoder", model.decoder)
    if not hasattr(head, "vocabulary"):
        raise ValueError("It has no CTC head.")
    labels = list(head.vocabulary)
    decode, decoding = (
        _searched(labels, Path(order.language_model)) if order.language_model else _greedy(labels)
    )

    def transcribe(clips: list[Audio]) -> list[Transcript]:
        padded = torch.nn.utils.rnn.pad_sequence(list(map(torch.from_numpy, clips)), batch_first=True)
        lengths = torch.tensor(list(map(len, clips)), device=model.device)
        features, lengths = model.preprocessor(input_signal=padded.to(model.device), length=lengths)
        with order.autocast(dtype):
            encoded, lengths = model.encoder(audio_signal=features, length=lengths)
            rows = head(encoder_output=encoded).float().cpu()
        return [Transcript(decode(row[:length])) for row, length in zip(rows, lengths.tolist(), strict=True)]

    return Model(transcribe, "nemo", dtype, count_parameters(model), decoding)


def _greedy(labels: list[str]) -> tuple[Decoder, dict[str, Any]]:
    # The blank comes after the last label, and SentencePiece marks the start of a word.
    spellings = [*("" if label == "<unk>" else label.replace("▁", " ") for label in labels), ""]

    def decode(frames: torch.Tensor) -> str:
        return "".join(spellings[token] for token in frames.argmax(-1).unique_consecutive().tolist())

    return decode, {"search": "greedy"}


def _searched(labels: list[str], language_model: Path) -> tuple[Decoder, dict[str, Any]]:
    from pyctcdecode import build_ctcdecoder

    decoding = {"lm": checkpoints.fingerprint(language_model), "alpha": ALPHA, "beta": BETA, "beams": BEAMS}
    decoder = build_ctcdecoder(labels, str(language_model), alpha=ALPHA, beta=BETA)
    return lambda frames: decoder.decode(frames.numpy(), beam_width=BEAMS), decoding


if __name__ == "__main__":
    serve(load)
