# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "openvino>=2026.5; platform_machine in 'x86_64 AMD64' and sys_platform != 'darwin'",
#     "soundfile",
#     "torch>=2.13",
#     "transformers>=5.27,<6",
# ]
# ///
"""Whisper, and models tuned from it."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor

import loops
import whisper_decoder
from batching import Audio, Transcript, joined, windows
from protocol import Model, Order, count_parameters, serve

ALLOWANCE = loops.Allowance()


def load(order: Order) -> Model:
    device, language = order.device, order.language or "ar"
    dtype = order.dtype(gpu=torch.float16, cpu=torch.bfloat16 if device.has_bfloat16 else torch.float32)
    processor = order.pretrained(WhisperProcessor)
    model = order.network(WhisperForConditionalGeneration, dtype)
    opening = ["<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>"]
    prompt = processor.tokenizer.convert_tokens_to_ids(opening)
    is_multilingual = getattr(model.generation_config, "is_multilingual", True)
    if processor.tokenizer.unk_token_id in prompt or not is_multilingual:
        raise ValueError(f"This Whisper model does not know the language {language}.")
    parameters, room = count_parameters(model), model.config.max_target_positions - len(prompt)
    engine, encode = _encoder(model, order)
    # On a processor, batches only slow the encoder.
    at_once = 16 if device.kind == "cuda" else 1

    def encoded(clips: list[Audio]) -> torch.Tensor:
        return encode(_log_mel(processor.feature_extractor, clips, device.kind)).to(dtype)

    def finished(clip: Audio, tokens: list[int], limit: int) -> Transcript:
        text = processor.tokenizer.decode(tokens, skip_special_tokens=True)
        result = loops.transcript(text, ended=len(tokens) < limit)
        if len(tokens) == room < ALLOWANCE.limit(clip) and not result.looped:
            # The speech was too dense for the decoder's context, and shorter pieces will fit.
            return joined(transcribe(windows(clip, len(clip) * 2 // 3)))
        return result

    def transcribe(clips: list[Audio]) -> list[Transcript]:
        sounds = torch.cat([encoded(clips[n : n + at_once]) for n in range(0, len(clips), at_once)])
        limits = [min(room, ALLOWANCE.limit(clip)) for clip in clips]
        return list(map(finished, clips, whisper_decoder.decode(model, sounds, prompt, limits), limits))

    decoding = {"language": language, "task": "transcribe", **ALLOWANCE.settings}
    return Model(transcribe, engine, dtype, parameters, decoding)


def _log_mel(extractor: Any, clips: list[Audio], device: str) -> torch.Tensor:
    """Compute what `extractor` does, without its padding on the host and its copy back from the GPU."""
    padded = torch.zeros(len(clips), extractor.n_samples, device=device)
    for row, clip in zip(padded, clips, strict=True):
        row[: len(clip)] = torch.from_numpy(clip)
    window = torch.hann_window(extractor.n_fft, device=device)
    spectrum = torch.stft(padded, extractor.n_fft, extractor.hop_length, window=window, return_complex=True)
    power = spectrum[..., :-1].abs().square().contiguous()
    bands = (padded.new_tensor(extractor.mel_filters.T) @ power).clamp(min=1e-10).log10()
    return (bands.maximum(bands.amax((1, 2), keepdim=True) - 8) + 4) / 4


def _encoder(model: Any, order: Order) -> tuple[str, Callable[[torch.Tensor], torch.Tensor]]:
    suits_openvino = (
        order.device.kind == "cpu" and order.device.has_bfloat16 and model.dtype is torch.bfloat16
    )
    if suits_openvino and find_spec("openvino"):
        import whisper_openvino

        encode = whisper_openvino.compiled(model.model.encoder)
        del model.model.encoder
        return "openvino+torch", encode
    return "torch", lambda features: model.model.encoder(features.to(model.dtype))[0]


if __name__ == "__main__":
    serve(load)
