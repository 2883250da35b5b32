"""What every speech runner says and hears. docs/evaluation.md gives the messages."""

import argparse
import base64
import io
import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any

import soundfile
import torch

import checkpoints
import devices
from batching import Audio, Batcher, Transcriber, Transcript


@dataclass(frozen=True)
class Order:
    """What the caller asked a family to load."""

    checkpoint: checkpoints.Checkpoint
    device: devices.Device
    precision: str | None
    language: str | None
    language_model: str | None

    def dtype(self, *, gpu: torch.dtype | None = None, cpu: torch.dtype = torch.float32) -> torch.dtype:
        """Return the precision that was asked for, or else the family's own for this device."""
        if self.precision:
            return getattr(torch, self.precision)
        if self.device.kind == "cpu":
            return cpu
        return gpu or (torch.bfloat16 if self.device.has_bfloat16 else torch.float16)

    def autocast(self, dtype: torch.dtype) -> Any:
        """For libraries whose weights must stay in float32."""
        return torch.autocast(self.device.kind, dtype, enabled=dtype is not torch.float32)

    def pretrained(self, kind: Any, **options: Any) -> Any:
        """Load a part of the checkpoint through a transformers class."""
        return kind.from_pretrained(self.checkpoint.source, revision=self.checkpoint.commit, **options)

    def network(self, kind: Any, dtype: torch.dtype) -> Any:
        """Load the weights onto the device. transformers would fill any that are missing with noise."""
        network, report = self.pretrained(kind, dtype=dtype, output_loading_info=True)
        # Only training uses `masked_spec_embed`, so checkpoints often leave it out.
        if missing := sorted(key for key in report["missing_keys"] if "masked_spec_embed" not in key):
            raise ValueError(f"It was not trained to transcribe: it has no weights for {missing[0]}.")
        return network.to(self.device.kind)


@dataclass(frozen=True)
class Model:
    """What a family loaded."""

    transcribe: Transcriber
    engine: str
    dtype: torch.dtype
    parameters: int
    decoding: dict[str, Any]
    window_s: int = 30
    # False where padding would change what the model writes.
    takes_batches: bool = True


def count_parameters(network: Any) -> int:
    return sum(weights.numel() for weights in network.parameters())


def serve(load: Callable[[Order], Model]) -> None:
    """Load a model, describe it, and answer requests until the input ends."""
    arguments = _arguments()
    # Libraries print, so the replies get a descriptor of their own.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    def reply(message: dict[str, Any]) -> None:
        print(json.dumps(message), file=replies, flush=True)

    device = devices.choose(arguments.device, arguments.memory_gb)
    torch.set_grad_enabled(False)
    try:
        checkpoint = checkpoints.resolve(arguments.model, arguments.revision)
        model = load(Order(checkpoint, device, arguments.precision, arguments.language, arguments.lm))
    except (OSError, ValueError, ImportError) as error:
        reply(checkpoints.refusal(error))
        return
    max_clips = (arguments.batch_size or device.max_clips) if model.takes_batches else 1
    batcher = Batcher(
        model.transcribe,
        model.window_s,
        max_clips,
        device.batch_seconds(),
        torch.OutOfMemoryError,
        torch.AcceleratorError,
    )
    loaded_bytes = device.used_bytes()
    weights_bytes = model.parameters * model.dtype.itemsize
    reply(
        {
            "revision": checkpoint.revision,
            "engine": model.engine,
            "precision": str(model.dtype).removeprefix("torch."),
            "decoding": model.decoding | {"window_s": model.window_s},
            "parameters": model.parameters,
            "device": device.name,
            "model_bytes": loaded_bytes if device.kind == "cuda" else weights_bytes,
            "clips_per_request": max(max_clips, device.max_clips),
        }
    )
    for clips in _requests():
        # What loading used for a while may be given back only later.
        loaded_bytes = min(loaded_bytes, device.used_bytes())
        device.reset_peak()
        started = time.perf_counter()
        results = batcher.transcribe(clips)
        seconds, peak = time.perf_counter() - started, device.peak_bytes()
        reply(
            {
                "results": [_described(result) for result in results],
                "seconds": seconds,
                "inference_bytes": peak and max(0, peak - loaded_bytes),
            }
        )


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", required=True, help="a Hub id or a path")
    parser.add_argument("--revision")
    parser.add_argument("--language")
    parser.add_argument("--lm", help="an n-gram language model")
    parser.add_argument("--device", choices=["cpu", "cuda"])
    parser.add_argument("--precision", choices=["float32", "float16", "bfloat16"])
    parser.add_argument("--batch-size", type=int)
    parser.add_argument("--memory-gb", type=float)
    return parser.parse_args()


def _requests() -> Iterator[list[Audio | Exception]]:
    """Yield each request's audio. A thread decodes the next while the model works on this one."""
    ready: SimpleQueue[list[Audio | Exception] | None] = SimpleQueue()

    def read() -> None:
        try:
            with open(0, "rb", buffering=1 << 20, closefd=False) as lines:
                for line in lines:
                    ready.put([_decoded(clip) for clip in json.loads(line)["audio"]])
        finally:
            ready.put(None)

    threading.Thread(target=read, daemon=True).start()
    return iter(ready.get, None)


def _decoded(clip: str) -> Audio | Exception:
    try:
        return soundfile.read(io.BytesIO(base64.b64decode(clip)), dtype="float32")[0]
    except soundfile.SoundFileError:
        return ValueError("The audio is damaged.")


def _described(result: Transcript | Exception) -> dict[str, Any]:
    if isinstance(result, Exception):
        return {"error": f"{type(result).__name__}: {result}"[:300]}
    return {"text": result.text, "looped": result.looped}
