"""What the benchmarks of models share: real speech, and timing an engine on it."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from karawan.arabic.normalizers import bulbul
from karawan.audio import RATE, conversion, decoding
from karawan.core.settings import Settings
from karawan.corpora import reading
from karawan.evaluation import catalogue, transcription
from karawan.scoring.counts import count, total

CORPUS = Path(os.environ.get("BENCHMARK_SPEECH", Path(__file__).parents[2] / "shared/data/common-voice-ar"))
PEERS = Path(__file__).with_name("whisper_peers.py")


@dataclass(frozen=True)
class Clip:
    path: Path
    seconds: float
    text: str


@dataclass(frozen=True)
class Timing:
    clips: Sequence[Clip]
    seconds: float
    texts: Sequence[str]

    @property
    def speed(self) -> float:
        return sum(clip.seconds for clip in self.clips) / self.seconds

    @property
    def cer(self) -> float:
        pairs = zip(self.clips, self.texts, strict=True)
        return total(count(bulbul(clip.text), bulbul(text)) for clip, text in pairs).cer or 0

    def changed_from(self, other: "Timing") -> int:
        return sum(
            bulbul(ours) != bulbul(theirs) for ours, theirs in zip(self.texts, other.texts, strict=False)
        )


def unmet_need() -> str | None:
    if not Settings.load().runner_python:
        return "KARAWAN_RUNNER_PYTHON names no model environment"
    return None if CORPUS.exists() else "BENCHMARK_SPEECH names no Common Voice folder or manifest"


@contextmanager
def speech(clips: int) -> Iterator[list[Clip]]:
    """Give the corpus's first clips as 16 kHz FLAC files, so that every engine reads the same."""
    with tempfile.TemporaryDirectory(prefix="karawan-benchmark-") as folder:
        made = []
        for number, clip in enumerate(reading.read(CORPUS).clips[:clips]):
            sound = conversion.resampled(decoding.decode(clip.path.read_bytes()))
            made.append(Clip(Path(folder, f"{number}.flac"), len(sound.samples) / RATE, clip.text))
            made[-1].path.write_bytes(conversion.to_flac(sound))
        yield made


def ours(model: str, clips: Sequence[Clip]) -> Timing:
    """Time the path that an evaluation takes, from reading the files to the last text."""

    def read(clip: Clip) -> bytes:
        return clip.path.read_bytes()

    with transcription.loaded(Settings.load(), catalogue.parse(model)) as transcriber:
        list(transcriber.transcribe([clips[:1]], read))
        started = time.perf_counter()
        replies = transcriber.transcribe(transcriber.batched(clips), read)
        heard = {clip: result.text for reply in replies for clip, result in reply.results}
        return Timing(clips, time.perf_counter() - started, [heard[clip] for clip in clips])


def peer(engine: str, model: str, clips: Sequence[Clip], libraries: Path | None = None) -> Timing:
    """Time a function of whisper_peers.py, in the runners' environment with `libraries` added."""
    command = [str(Settings.load().runner_python), str(PEERS), engine, model, str(libraries or "")]
    paths = json.dumps([str(clip.path) for clip in clips])
    quiet = os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    answer = subprocess.run(command, input=paths, stdout=subprocess.PIPE, text=True, check=True, env=quiet)
    return Timing(clips, **json.loads(answer.stdout))
