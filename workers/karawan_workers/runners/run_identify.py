# /// script
# requires-python = ">=3.11"
# dependencies = ["huggingface-hub>=2.9"]
# ///
"""Say which runner takes a model that is not in the catalogue. It reads no weights, and runs no code."""

import argparse
import json
from pathlib import Path

import checkpoints

FAMILIES = {
    "whisper": "whisper",
    "seamless_m4t_v2": "seamless",
    "cohere_asr": "cohere",
    **dict.fromkeys(["omniasr", "qwen3_asr"], "speech_llm"),
    **dict.fromkeys(["wav2vec2", "wav2vec2-bert", "hubert", "omniasr_ctc"], "ctc"),
}


def identify(source: str, revision: str | None) -> str:
    path = Path(source)
    if not path.exists():
        path = checkpoints.resolve(source, revision).fetch("config.json", "hyperparams.yaml")
    if (path / "hyperparams.yaml").exists():
        return "speechbrain"
    if not (path / "config.json").exists():
        return "nemo"
    kind = json.loads((path / "config.json").read_bytes()).get("model_type")
    if kind not in FAMILIES:
        raise ValueError(f"Its type is {kind}. The supported types are {', '.join(FAMILIES)}.")
    return FAMILIES[kind]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--revision")
    arguments = parser.parse_args()
    try:
        print(json.dumps({"family": identify(arguments.model, arguments.revision)}))
    except (OSError, ValueError) as error:
        print(json.dumps(checkpoints.refusal(error)))
