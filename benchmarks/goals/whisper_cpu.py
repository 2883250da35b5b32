"""Whisper on a processor, against CTranslate2 int8 and against the leaderboard's method.

The leaderboard's method is transformers in float32, one clip for each call. Every engine transcribes the
same real Arabic clips of about 4 s, greedily and on every core, after loading and one clip to warm up.
Speed is seconds of audio per second. Accuracy is compared with float32's: the CER of each, and how many
normalised transcripts differ. The goals hold for processors with bfloat16.

It needs KARAWAN_RUNNER_PYTHON, with OpenVINO, and a Common Voice folder in BENCHMARK_SPEECH.
BENCHMARK_CLIPS multiplies the number of clips, for a surer CER.
"""

import os
from collections.abc import Iterator
from unittest.mock import patch

from benchmarks import speech
from benchmarks.harness import Result, peer_python

# The model, how many clips, and the goals against CTranslate2 and against the leaderboard's method.
CASES = [("openai/whisper-small", 16, 2, 4), ("openai/whisper-large-v3-turbo", 4, 1.5, 3)]
MAX_CER_RISE = 0.5


def run() -> Iterator[Result]:
    if reason := speech.unmet_need():
        yield Result("Whisper on CPU", 2, skipped=reason)
        return
    (libraries,) = peer_python("ctranslate2", "ctranslate2").parents[1].glob("lib/*/site-packages")
    for model, count, int8_goal, plain_goal in CASES:
        with speech.speech(count * int(os.environ.get("BENCHMARK_CLIPS", 1))) as clips:
            with patch.dict(os.environ, KARAWAN_MODEL_DEVICE="cpu"):
                ours = speech.ours(model, clips)
            int8 = speech.peer("ctranslate2_int8", model, clips, libraries)
            plain = speech.peer("one_by_one_on_cpu", model, clips)
        name = model.partition("/")[2]
        for label, peer, goal in [("CTranslate2 int8", int8, int8_goal), ("float32", plain, plain_goal)]:
            figures = f"{ours.speed:.2f} s/s", f"{label} {peer.speed:.2f} s/s"
            yield Result(f"{name} against {label}", goal, ours.speed / peer.speed, *figures)
        yield Result(
            f"{name} CER, within {MAX_CER_RISE} points of float32",
            1,
            (plain.cer + MAX_CER_RISE) / ours.cer,
            f"{ours.cer:.2f}, with {ours.changed_from(plain)} of {len(clips)} transcripts changed",
            f"float32 {plain.cer:.2f}; int8 {int8.cer:.2f}, with {int8.changed_from(plain)} changed",
        )
