"""What the benchmarks share."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path
from uv import find_uv_bin

from karawan.core.context import Context
from karawan.core.settings import Settings
from karawan.runtime.startup import open_campaign
from tests.support.processes import Command, environment

# A child's peak starts at its parent's size, so a small process stands between this one and the command.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6)
"""


@dataclass(frozen=True)
class Result:
    """`ratio` and `goal` are stated so that higher is better."""

    name: str
    goal: float
    ratio: float | None = None
    ours: str = ""
    peer: str = ""
    skipped: str | None = None

    def __str__(self) -> str:
        if self.skipped:
            return f"{self.name}: skipped, {self.skipped}"
        figures = f"ours {self.ours}; peer {self.peer}; ratio {self.ratio:.2f}"
        outcome = "met" if self.ratio >= self.goal else "MISSED"
        return f"{self.name}: {figures}; goal {self.goal:.2f} {outcome}"


class Cost(NamedTuple):
    seconds: float
    # At the peak, of the one process.
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s and {self.megabytes:.0f} MB"


def cost_of(command: Command, *arguments: object) -> Cost:
    watcher = Command(command.env, sys.executable)
    return Cost(*map(float, watcher("-c", _WATCHER, command.program, *arguments).stdout.split()))


def median_seconds(action: Callable[[], object], repeats: int, warm_up: int = 1) -> float:
    times = []
    for _ in range(warm_up + repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times[warm_up:])


@contextmanager
def scratch_campaign() -> Iterator[tuple[Context, Command]]:
    """Open an empty embedded campaign, with the command line that reaches it."""
    with tempfile.TemporaryDirectory(prefix="karawan-benchmark-") as folder:
        settings = Settings(data_dir=Path(folder), database_url=None, redis_url=None, public_url=None)
        with open_campaign(settings) as context:
            yield context, Command(environment(data_dir=folder))


def peer_python(name: str, *requirements: str) -> Path:
    """Return the interpreter of a cached environment that holds a peer, apart from ours."""
    folder = user_cache_path("karawan-benchmarks") / name
    subprocess.run([find_uv_bin(), "venv", "--quiet", "--allow-existing", folder], check=True)
    subprocess.run(
        [find_uv_bin(), "pip", "install", "--quiet", "--python", folder, *requirements], check=True
    )
    return folder / "bin" / "python"
