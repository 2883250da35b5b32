"""From the command to its first answer, beside Gradio.

Each program has run once before, so its bytecode is compiled and our database exists. The time is from
starting the process until it has served a page, the median of five. Ours includes starting PostgreSQL.
"""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from httpx2 import Client

from benchmarks.harness import Result
from benchmarks.peers.gradio import gradio
from tests.support.processes import Command, Server, environment

STARTS = 5


def seconds_to_answer(answering: Callable[[], AbstractContextManager[object]]) -> float:
    times = []
    for _ in range(1 + STARTS):
        start = time.perf_counter()
        with answering():
            times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory(prefix="karawan-benchmark-") as folder:
        command = Command(environment(data_dir=folder) | {"PYTHONDONTWRITEBYTECODE": ""})

        @contextmanager
        def karawan() -> Iterator[None]:
            with Client(timeout=120) as client, Server(command) as server:
                client.get(f"{server.url}/sign-in").raise_for_status()
                yield

        ours = seconds_to_answer(karawan)
    peer = seconds_to_answer(gradio)
    yield Result("Warm start to first answer", 2, peer / ours, f"{ours:.2f} s", f"Gradio {peer:.2f} s")
