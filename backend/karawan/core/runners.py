"""Talking to a runner: a standalone script, in a process of its own, that reads and writes JSON Lines."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.resources import files
from typing import IO, Any

from uv import find_uv_bin

from karawan.core.settings import Settings
from karawan.errors import Unavailable

_QUIET = dict.fromkeys(
    ["HF_HUB_DISABLE_TELEMETRY", "ORT_DISABLE_TELEMETRY", "DO_NOT_TRACK", "HF_HUB_DISABLE_PROGRESS_BARS"], "1"
)


@dataclass(frozen=True)
class Runner:
    requests: IO[bytes]
    replies: IO[bytes]
    log: IO[bytes]

    def send(self, message: Any) -> None:
        # A runner that has died is reported by `receive`, along with what it last said.
        with suppress(BrokenPipeError):
            self.requests.write(json.dumps(message).encode() + b"\n")
            self.requests.flush()

    def receive(self) -> Any:
        if line := self.replies.readline():
            return json.loads(line)
        self.log.seek(0)
        said = self.log.read().decode(errors="replace").strip()
        cause = " ".join(said.splitlines()[-3:])[-600:] or "it was killed, perhaps for lack of memory"
        raise Unavailable("The model's runner stopped: %(cause)s", cause=cause)


@contextmanager
def running(settings: Settings, family: str, arguments: Sequence[str]) -> Iterator[Runner]:
    """Start `run_<family>.py`. uv installs its inline dependencies, unless a ready interpreter is set."""
    script = str(files("karawan_workers") / "runners" / f"run_{family}.py")
    launcher = [str(settings.runner_python)] if settings.runner_python else [find_uv_bin(), "run", "--script"]
    with tempfile.TemporaryFile() as log:
        try:
            process = subprocess.Popen(
                [*launcher, script, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=os.environ | _QUIET,
            )
        except OSError as error:
            raise Unavailable("The model's runner could not start: %(cause)s", cause=error) from error
        assert process.stdin
        assert process.stdout
        with suppress(BrokenPipeError), process:
            try:
                yield Runner(process.stdin, process.stdout, log)
            finally:
                process.terminate()
