# /// script
# requires-python = ">=3.11"
# dependencies = ["soundfile", "speechbrain>=1.1.2,<2", "torch>=2.13", "transformers>=5.27,<6"]
# ///
"""SpeechBrain's `EncoderASR` models, such as its Arabic wav2vec 2.0 and HuBERT."""

import torch

from batching import Audio, Transcript
from protocol import Model, Order, count_parameters, serve


def load(order: Order) -> Model:
    checkpoint = order.checkpoint
    if not checkpoint.is_pinned:
        raise ValueError(
            "Loading a SpeechBrain model runs its code, so run it again under the name of a commit that you "
            f"trust. For the latest, that is {checkpoint.source}@{checkpoint.revision}"
        )
    from speechbrain.inference import EncoderASR

    dtype = order.dtype()
    model = EncoderASR.from_hparams(source=str(checkpoint.fetch()), run_opts={"device": order.device.kind})

    def transcribe(clips: list[Audio]) -> list[Transcript]:
        (clip,) = clips
        with order.autocast(dtype):
            (text,), _tokens = model.transcribe_batch(torch.from_numpy(clip)[None], torch.ones(1))
        return [Transcript(text)]

    # Its wav2vec 2.0 normalises over the padding too.
    return Model(
        transcribe,
        "speechbrain",
        dtype,
        count_parameters(model),
        {"search": "the model's own"},
        takes_batches=False,
    )


if __name__ == "__main__":
    serve(load)
