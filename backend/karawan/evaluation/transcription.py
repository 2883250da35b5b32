"""Having a model transcribe audio. Nothing here needs a database."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from karawan.core import runners
from karawan.core.settings import Settings
from karawan.errors import Unavailable, UserError
from karawan.evaluation.catalogue import Model
from karawan.evaluation.settings import ModelSettings

# Bounds the memory that a request of long recordings takes, and what a killed run loses.
_SECONDS_PER_CLIP_OF_A_REQUEST = 15
_READERS = 8


class Timed(Protocol):
    @property
    def seconds(self) -> float: ...


Clip = TypeVar("Clip", bound=Timed)


@dataclass(frozen=True)
class Setup:
    """What a runner says once its model is loaded."""

    revision: str
    engine: str
    precision: str
    decoding: dict[str, Any]
    parameters: int
    device: str
    model_bytes: int
    clips_per_request: int

    @property
    def identity(self) -> dict[str, Any]:
        """All that decides what the model writes for a given audio."""
        return {name: getattr(self, name) for name in ("revision", "engine", "precision", "decoding")}


@dataclass(frozen=True)
class Heard:
    text: str = ""
    looped: bool = False
    error: str | None = None


@dataclass(frozen=True)
class Reply(Generic[Clip]):
    results: list[tuple[Clip, Heard]]
    seconds: float
    inference_bytes: int | None


@dataclass(frozen=True)
class Transcriber:
    runner: runners.Runner
    setup: Setup

    def batched(self, clips: Iterable[Clip]) -> Iterator[list[Clip]]:
        """Group clips of like length. The longest come first, so a lack of memory shows at once."""
        size, batch, seconds = self.setup.clips_per_request, [], 0.0
        for clip in sorted(clips, key=lambda clip: -clip.seconds):
            batch.append(clip)
            seconds += clip.seconds
            if len(batch) == size or seconds >= size * _SECONDS_PER_CLIP_OF_A_REQUEST:
                yield batch
                batch, seconds = [], 0.0
        if batch:
            yield batch

    def transcribe(
        self, requests: Iterable[Sequence[Clip]], flac: Callable[[Clip], bytes]
    ) -> Iterator[Reply[Clip]]:
        """Yield a reply to each request. The next one is read and sent while the model works."""

        def read(clip: Clip) -> str | Heard:
            try:
                return b64encode(flac(clip)).decode()
            except FileNotFoundError:
                return Heard(error="The audio file is missing.")
            except UserError as error:
                return Heard(error=str(error))

        def reply(clips: Sequence[Clip], unread: list[Heard | None]) -> Reply[Clip]:
            answer = self.runner.receive()
            heard = (Heard(**result) for result in answer["results"])
            results = [(clip, failure or next(heard)) for clip, failure in zip(clips, unread, strict=True)]
            return Reply(results, answer["seconds"], answer["inference_bytes"])

        in_flight = []
        with ThreadPoolExecutor(_READERS) as readers:
            for clips in requests:
                audio = list(readers.map(read, clips))
                self.runner.send({"audio": [each for each in audio if isinstance(each, str)]})
                in_flight.append((clips, [each if isinstance(each, Heard) else None for each in audio]))
                if len(in_flight) > 1:
                    yield reply(*in_flight.pop(0))
        yield from (reply(*request) for request in in_flight)


@contextmanager
def loaded(settings: Settings, model: Model, precision: str | None = None) -> Iterator[Transcriber]:
    """Start the model's runner. Its process, and the memory that it took, end with the block."""
    own = ModelSettings.load()
    folder = own.models_dir or settings.data_dir / "models"
    # A name with no owner is no Hub id. Joining leaves an absolute path as it is.
    is_local = "/" not in model.source or (folder / model.source).exists()
    found = {"model": folder / model.source if is_local else model.source, "revision": model.revision}
    family = model.family
    if family is None:
        with runners.running(settings, "identify", _arguments(found)) as runner:
            family = _greeting(runner, model)["family"]
    if python := {"nemo": own.nemo_python, "speechbrain": own.speechbrain_python}.get(family):
        settings = settings.model_copy(update={"runner_python": python})
    options = {
        "language": model.language,
        "lm": model.lm and folder / model.lm,
        "device": own.model_device,
        "precision": precision or own.model_precision,
        "batch-size": own.model_batch_size,
        "memory-gb": own.gpu_memory_gb,
    }
    with runners.running(settings, family, _arguments(found | options)) as runner:
        yield Transcriber(runner, Setup(**_greeting(runner, model)))


def device_kind(settings: Settings) -> str:
    """Say whether this machine's runners would use `cuda` or `cpu`."""
    if chosen := ModelSettings.load().model_device:
        return chosen
    with runners.running(settings, "device", []) as runner:
        return str(runner.receive()["device"])


def _arguments(values: Mapping[str, object]) -> list[str]:
    return [f"--{name}={value}" for name, value in values.items() if value]


def _greeting(runner: runners.Runner, model: Model) -> dict[str, Any]:
    greeting: dict[str, Any] = runner.receive()
    if "refusal" in greeting:
        raise Unavailable(
            "%(model)s cannot be loaded. %(cause)s", model=model.name, cause=greeting["refusal"]
        )
    return greeting
