"""Whisper large-v3-turbo on a GPU, against one file for each call and against a batched pipeline.

All three run in float16 and decode greedily, after loading and one clip to warm up. The corpus's clips
are repeated to make 1,024, and the one-by-one peer takes the first 128. Speed is seconds of audio per
second, from reading the files to the last text.

It needs KARAWAN_RUNNER_PYTHON, with a CUDA build of torch, and a Common Voice folder in BENCHMARK_SPEECH.
"""

from collections.abc import Iterator
from itertools import cycle, islice

from benchmarks import speech
from benchmarks.harness import Result
from karawan.core.settings import Settings
from karawan.evaluation import catalogue, transcription

CLIPS = 1024


def run() -> Iterator[Result]:
    reason = speech.unmet_need()
    if reason or transcription.device_kind(Settings.load()) != "cuda":
        yield Result("Whisper on a GPU", 10, skipped=reason or "torch finds no CUDA device")
        return
    yield from compare(catalogue.DEFAULT_BASELINES["cuda"], CLIPS)


def compare(model: str, count: int) -> Iterator[Result]:
    with speech.speech(count) as distinct:
        clips = list(islice(cycle(distinct), count))
        ours = speech.ours(model, clips)
        single = speech.peer("one_by_one", model, clips[: count // 8])
        batched = speech.peer("pipeline", model, clips)
    for label, peer, goal in [("one file for each call", single, 10), ("a batched pipeline", batched, 1)]:
        yield Result(
            f"Whisper on a GPU against {label}",
            goal,
            ours.speed / peer.speed,
            f"{ours.speed:.0f} s/s, CER {ours.cer:.2f}",
            f"{peer.speed:.0f} s/s, with {peer.changed_from(ours)} of {len(peer.texts)} transcripts changed",
        )
