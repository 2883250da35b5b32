"""Other ways to run Whisper. It runs in the runners' environment: `ENGINE MODEL LIBRARIES < PATHS`.

Each decodes greedily, and gets our token limit and our treatment of loops, so that a repetition loop
counts against no engine's speed or accuracy. One clip warms it up before the clock starts.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import soundfile
import torch
import transformers

sys.path.append(str(Path(__file__).parents[1] / "workers" / "karawan_workers" / "runners"))

from batching import RATE, Audio
from loops import Allowance, transcript

Engine = Callable[[list[Audio]], list[str]]

GREEDY = {"language": "ar", "task": "transcribe", "num_beams": 1}
DEVICE, DTYPE = ("cuda", torch.float16) if torch.cuda.is_available() else ("cpu", torch.float32)


def one_by_one(name: str, device: str = DEVICE, dtype: torch.dtype = DTYPE) -> Engine:
    """The leaderboard's method: one call of transformers for each file."""
    processor = transformers.WhisperProcessor.from_pretrained(name)
    model = transformers.WhisperForConditionalGeneration.from_pretrained(name, dtype=dtype).to(device)

    def hear(audio: Audio) -> str:
        features = processor(audio, sampling_rate=RATE, return_tensors="pt").input_features.to(device, dtype)
        return _text(processor, model.generate(features, max_new_tokens=_limit(audio), **GREEDY)[0], audio)

    return lambda clips: list(map(hear, clips))


def one_by_one_on_cpu(name: str) -> Engine:
    return one_by_one(name, "cpu", torch.float32)


def pipeline(name: str) -> Engine:
    """transformers' pipeline, in batches of 64."""
    hear = transformers.pipeline("automatic-speech-recognition", name, device=DEVICE, dtype=DTYPE)

    def batched(clips: list[Audio]) -> list[str]:
        options = GREEDY | {"max_new_tokens": max(map(_limit, clips))}
        return [each["text"] for each in hear(clips, batch_size=64, generate_kwargs=options)]

    return batched


def ctranslate2_int8(name: str) -> Engine:
    """faster-whisper's engine, on every core."""
    import ctranslate2

    processor = transformers.WhisperProcessor.from_pretrained(name)
    with tempfile.TemporaryDirectory() as folder:
        ctranslate2.converters.TransformersConverter(name).convert(folder, quantization="int8", force=True)
        model = ctranslate2.models.Whisper(folder, compute_type="int8", intra_threads=torch.get_num_threads())
    prompt = ["<|startoftranscript|>", "<|ar|>", "<|transcribe|>", "<|notimestamps|>"]

    def hear(audio: Audio) -> str:
        features = processor(audio, sampling_rate=RATE, return_tensors="np").input_features
        # It writes at most half of `max_length`.
        (result,) = model.generate(
            ctranslate2.StorageView.from_array(features), [prompt], beam_size=1, max_length=2 * _limit(audio)
        )
        return _text(processor, result.sequences_ids[0], audio)

    return lambda clips: list(map(hear, clips))


def _limit(audio: Audio) -> int:
    return min(Allowance().limit(audio), 224)


def _text(processor: Any, tokens: Any, audio: Audio) -> str:
    text = processor.tokenizer.decode(tokens[: _limit(audio)], skip_special_tokens=True)
    return transcript(text, ended=len(tokens) < _limit(audio)).text


def _read(paths: list[str]) -> list[Audio]:
    return [soundfile.read(path, dtype="float32")[0] for path in paths]


if __name__ == "__main__":
    engine_name, model_name, libraries = sys.argv[1:]
    sys.path.append(libraries)
    transformers.logging.set_verbosity_error()
    engine, paths = globals()[engine_name](model_name), json.load(sys.stdin)
    engine(_read(paths[:1]))
    started = time.perf_counter()
    texts = engine(_read(paths))
    print(json.dumps({"seconds": time.perf_counter() - started, "texts": texts}))
