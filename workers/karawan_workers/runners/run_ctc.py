# /// script
# requires-python = ">=3.11"
# dependencies = ["soundfile", "torch>=2.13", "transformers>=5.27,<6"]
# ///
"""Models that label each frame: wav2vec 2.0, XLS-R, MMS, HuBERT, w2v-BERT and Omnilingual CTC."""

from typing import Any

import torch
from transformers import AutoFeatureExtractor, AutoModelForCTC, AutoTokenizer

import adapters
from batching import RATE, Audio, Transcript
from protocol import Model, Order, count_parameters, serve


def load(order: Order) -> Model:
    dtype = order.dtype()
    extractor, tokenizer = order.pretrained(AutoFeatureExtractor), order.pretrained(AutoTokenizer)
    model = order.network(AutoModelForCTC, dtype)
    decoding = {"search": "greedy"}
    # MMS has a vocabulary and an adapter for each language.
    if getattr(tokenizer, "target_lang", None) and len(tokenizer.vocab) > 1:
        decoding["language"] = order.language or "ara"
        tokenizer.set_target_lang(decoding["language"])
        model.load_adapter(decoding["language"], revision=order.checkpoint.commit)
    blank = getattr(model.config, "blank_token_id", tokenizer.pad_token_id)
    # Group norm averages over the padding too, and such models were trained with no mask.
    takes_mask = getattr(model.config, "feat_extract_norm", "layer") == "layer"

    def transcribe(clips: list[Audio]) -> list[Transcript]:
        inputs = extractor(
            clips, sampling_rate=RATE, padding=True, return_attention_mask=takes_mask, return_tensors="pt"
        )
        rows = model(**inputs.to(model.device, dtype)).logits.argmax(-1).cpu()
        if takes_mask:
            rows = [row[:length] for row, length in zip(rows, _frames(model, inputs).tolist(), strict=True)]
        return [Transcript(text(row)) for row in rows]

    def text(frames: torch.Tensor) -> str:
        tokens = [token for token in frames.unique_consecutive().tolist() if token != blank]
        return tokenizer.decode(tokens, group_tokens=False, skip_special_tokens=True)

    has_adapter = getattr(model.config, "add_adapter", False)
    if has_adapter and model.config.model_type == "wav2vec2-bert":
        adapters.run_clip_by_clip(model.base_model.adapter)
        has_adapter = False
    takes_batches = takes_mask and not has_adapter
    return Model(
        transcribe, "transformers", dtype, count_parameters(model), decoding, takes_batches=takes_batches
    )


def _frames(model: Any, inputs: Any) -> torch.Tensor:
    if "padding_mask" in inputs:
        return model._get_subsampling_output_length(inputs["padding_mask"].sum(-1))
    return model._get_feat_extract_output_lengths(inputs["attention_mask"].sum(-1))


if __name__ == "__main__":
    serve(load)
