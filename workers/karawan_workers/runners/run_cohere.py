# /// script
# requires-python = ">=3.11"
# dependencies = ["soundfile", "torch>=2.13", "transformers>=5.27,<6"]
# ///
"""Cohere Transcribe. Our 30 s windows stay under the length at which its processor cuts audio itself."""

from functools import partial

from transformers import AutoProcessor, CohereAsrForConditionalGeneration

import generation
from batching import RATE, Audio, Transcript
from loops import Allowance
from protocol import Model, Order, count_parameters, serve

# Its small vocabulary spells much Arabic letter by letter.
ALLOWANCE = Allowance(per_second=30)


def load(order: Order) -> Model:
    dtype, language = order.dtype(), order.language or "ar"
    processor, model = (
        order.pretrained(AutoProcessor),
        order.network(CohereAsrForConditionalGeneration, dtype),
    )
    decode = partial(processor.tokenizer.decode, skip_special_tokens=True)

    def transcribe(clips: list[Audio]) -> list[Transcript]:
        inputs = processor(clips, language=language, sampling_rate=RATE)
        del inputs["audio_chunk_index"]
        return generation.generate(model, inputs, list(map(ALLOWANCE.limit, clips)), decode)

    decoding = {"language": language, **ALLOWANCE.settings}
    return Model(transcribe, "transformers", dtype, count_parameters(model), decoding)


if __name__ == "__main__":
    serve(load)
