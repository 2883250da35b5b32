# /// script
# requires-python = ">=3.11"
# dependencies = ["torch>=2.9", "transformers>=5.27,<6"]
# ///
"""Embed sentences, each as the mean of its tokens' vectors. Reads {"texts"} and writes {"vectors"}."""

import argparse
import json
import sys

import torch
from transformers import AutoModel, AutoTokenizer

MAX_TOKENS = 512


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    name = parser.parse_args().model
    device = "cuda" if torch.cuda.is_available() else "cpu"
    # Left unset, a model with code of its own would ask for leave on stdin, where the sentences are.
    tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    model = AutoModel.from_pretrained(name, dtype=torch.float32, trust_remote_code=False).to(device)
    limit = min(tokenizer.model_max_length, MAX_TOKENS)
    for line in sys.stdin:
        texts = json.loads(line)["texts"]
        inputs = tokenizer(texts, padding=True, truncation=True, max_length=limit, return_tensors="pt")
        with torch.inference_mode():
            tokens = model(**inputs.to(device)).last_hidden_state
        real = inputs["attention_mask"].unsqueeze(-1)
        print(json.dumps({"vectors": ((tokens * real).sum(1) / real.sum(1)).tolist()}), flush=True)


if __name__ == "__main__":
    main()
