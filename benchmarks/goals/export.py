"""Exporting a paper-scale release, against copying and hashing the same files.

Ours is the whole `karawan release export` command in the default format, from start-up to exit, with the
database already running. The floor reads each of the release's audio files, hashes it and writes it, in
this process, on one thread or on four, whichever is faster. Each figure is the median of three runs, taken
in turn, into an empty folder after a `sync`. Our first run also writes the datasheet. The made-up
recordings share 32 source files, so both sides read from the page cache. Memory is the command's peak
resident size over those runs and one in the `huggingface` format, which holds the most.
"""

import hashlib
import os
import shutil
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from sqlalchemy import select

from benchmarks import filling
from benchmarks.harness import Result, cost_of, scratch_campaign
from karawan.releases.models import ReleaseItem
from tests.support.processes import Command

MAX_MEGABYTES = 500


def run(scale: float = 1) -> list[Result]:
    with scratch_campaign() as (context, karawan):
        filling.fill(context, scale, waiting=0)
        karawan("release", "create", "1", "--no-evaluation")
        with context.transaction() as session:
            keys = session.scalars(select(ReleaseItem.audio_key)).all()
        folder, peaks = context.settings.data_dir / "export", []
        sources = [context.storage.root / key for key in keys]
        contenders = [
            lambda: peaks.append(_export(karawan, folder, "karawan")),
            partial(_copy_and_hash, sources, folder, threads=1),
            partial(_copy_and_hash, sources, folder, threads=4),
        ]
        rounds = [[_seconds(contender, folder) for contender in contenders] for _ in range(3)]
        gigabytes = sum(source.stat().st_size for source in sources) / 1e9
        peak = max(*peaks, _export(karawan, folder, "huggingface"))
    ours, *floors = map(statistics.median, zip(*rounds, strict=True))
    name = f"Export {len(keys):,} recordings, {gigabytes:.1f} GB"
    return [
        Result(name, 0.5, min(floors) / ours, f"{ours:.1f} s", f"copy and hash {min(floors):.1f} s"),
        Result("Export, peak memory", 1, MAX_MEGABYTES / peak, f"{peak:.0f} MB", f"limit {MAX_MEGABYTES} MB"),
    ]


def _seconds(action: Callable[[], object], folder: Path) -> float:
    os.sync()
    start = time.perf_counter()
    action()
    elapsed = time.perf_counter() - start
    shutil.rmtree(folder)
    return elapsed


def _export(karawan: Command, folder: Path, format_name: str) -> float:
    return cost_of(karawan, "release", "export", "1", folder, "--format", format_name).megabytes


def _copy_and_hash(sources: Sequence[Path], folder: Path, threads: int) -> None:
    def copy_share(first: int) -> None:
        for number in range(first, len(sources), threads):
            content = sources[number].read_bytes()
            hashlib.sha256(content).digest()
            (folder / f"{number}.flac").write_bytes(content)

    folder.mkdir()
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(copy_share, range(threads)))
