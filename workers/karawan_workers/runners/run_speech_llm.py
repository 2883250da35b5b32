# /// script
# requires-python = ">=3.11"
# dependencies = ["soundfile", "torch>=2.13", "transformers>=5.27,<6"]
# ///
"""Language models that are prompted with speech: Omnilingual LLM and Qwen3-ASR."""

from functools import partial

import numpy as np
from transformers import AutoModelForSeq2SeqLM, AutoProcessor

import generation
from batching import Audio, Transcript
from loops import Allowance
from protocol import Model, Order, count_parameters, serve

# Omnilingual writes one letter at a time.
ALLOWANCE = Allowance(per_second=30)

_FRAME_SAMPLES = 160


def load(order: Order) -> Model:
    dtype, language = order.dtype(), order.language or "ar"
    processor, model = order.pretrained(AutoProcessor), order.network(AutoModelForSeq2SeqLM, dtype)
    decode = partial(processor.tokenizer.decode, skip_special_tokens=True)
    padding = {"text_kwargs": {"padding": True, "padding_side": "left", "return_tensors": "pt"}}

    def transcribe(clips: list[Audio]) -> list[Transcript]:
        # Qwen's features must not depend on the batch: a clip ends on a whole frame of silence, whatever
        # follows it, and the frames after that are blank.
        ended = [np.pad(clip, (0, 2 * _FRAME_SAMPLES + -len(clip) % _FRAME_SAMPLES)) for clip in clips]
        inputs = processor.apply_transcription_request(ended, language=language, processor_kwargs=padding)
        if "input_features_mask" in inputs:
            inputs["input_features"] *= inputs["input_features_mask"][:, None]
        return generation.generate(model, inputs, list(map(ALLOWANCE.limit, clips)), decode)

    decoding = {"language": language, **ALLOWANCE.settings}
    return Model(transcribe, "transformers", dtype, count_parameters(model), decoding)


if __name__ == "__main__":
    serve(load)
