# /// script
# requires-python = ">=3.11"
# dependencies = ["soundfile", "torch>=2.13", "transformers>=5.27,<6"]
# ///
"""SeamlessM4T v2. The language is `arb` unless `ary` or `arz` is asked for."""

from functools import partial

from transformers import AutoProcessor, SeamlessM4Tv2ForSpeechToText

import adapters
import generation
from batching import RATE, Audio, Transcript
from loops import Allowance
from protocol import Model, Order, count_parameters, serve

ALLOWANCE = Allowance()


def load(order: Order) -> Model:
    dtype, language = order.dtype(), order.language or "arb"
    processor, model = order.pretrained(AutoProcessor), order.network(SeamlessM4Tv2ForSpeechToText, dtype)
    adapters.run_clip_by_clip(model.speech_encoder.adapter)
    decode = partial(processor.tokenizer.decode, skip_special_tokens=True)

    def transcribe(clips: list[Audio]) -> list[Transcript]:
        inputs = processor(audio=clips, sampling_rate=RATE, padding=True, return_tensors="pt")
        return generation.generate(
            model, inputs, list(map(ALLOWANCE.limit, clips)), decode, tgt_lang=language
        )

    decoding = {"language": language, **ALLOWANCE.settings}
    return Model(transcribe, "transformers", dtype, count_parameters(model), decoding, window_s=20)


if __name__ == "__main__":
    serve(load)
