# /// script
# requires-python = ">=3.11"
# dependencies = ["soundfile", "torch>=2.9", "transformers>=5.27,<6"]
# ///
"""Transcribe 16 kHz audio with Whisper."""

import argparse
import json
import sys

import soundfile
import torch
from transformers import AutoProcessor, WhisperForConditionalGeneration

DECODING = {"language": "ar", "task": "transcribe", "num_beams": 1, "max_new_tokens": 440}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--probe", action="store_true", help="say which device would be used, and stop")
    arguments = parser.parse_args()
    device = "cuda" if torch.cuda.is_available() else "cpu"
    if arguments.probe:
        print(json.dumps({"device": device}))
        return
    dtype = torch.float16 if device == "cuda" else torch.float32
    processor = AutoProcessor.from_pretrained(arguments.model)
    model = WhisperForConditionalGeneration.from_pretrained(arguments.model, dtype=dtype).to(device)
    setup = {
        "revision": getattr(model.config, "_commit_hash", None) or "local",
        "engine": "transformers",
        "precision": str(dtype).removeprefix("torch."),
        "decoding": DECODING,
        "device": device,
    }
    print(json.dumps(setup), flush=True)
    for line in sys.stdin:
        audio = [soundfile.read(path, dtype="float32")[0] for path in json.loads(line)["audio"]]
        inputs = processor(audio, sampling_rate=16_000, return_tensors="pt", return_attention_mask=True)
        tokens = model.generate(**inputs.to(device, dtype), **DECODING)
        print(json.dumps({"texts": processor.batch_decode(tokens, skip_special_tokens=True)}), flush=True)


if __name__ == "__main__":
    main()
