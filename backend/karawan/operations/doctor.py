"""Checking the set-up, and that rows and files agree."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import text

from karawan.core import jobs, threads
from karawan.core.context import Context
from karawan.core.models import JobState, Queue
from karawan.operations import inventory, readiness
from karawan.recordings import files

_LOW_DISK_BYTES = 2 * 10**9
_NAMED = 10


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "warning", "problem"]
    subject: str
    detail: str


Check = Callable[[Context], Iterator[Finding]]


def examine(context: Context, *, quick: bool) -> Iterator[Finding]:
    """`quick` sees that each audio file exists, without reading it."""
    checks: dict[str, Check] = {
        "database": _database,
        "storage": _storage,
        "address": _address,
        "workers": _workers,
        "models": _models,
        "jobs": _jobs,
        "audio": lambda context: _audio(context, quick),
    }
    for subject, check in checks.items():
        try:
            yield from check(context)
        except OSError as error:
            yield Finding("problem", subject, str(error))


def _database(context: Context) -> Iterator[Finding]:
    with context.transaction() as session:
        version = session.scalar(text("SHOW server_version"))
        yield Finding("ok", "database", f"PostgreSQL {version}, with the current schema")
        for setting in ("fsync", "synchronous_commit"):
            if session.scalar(text(f"SHOW {setting}")) == "off":
                yield Finding("warning", "database", f"{setting} is off, so a power cut can lose saved takes")


def _storage(context: Context) -> Iterator[Finding]:
    settings = context.settings
    readiness.require_storage(context)
    yield Finding("ok", "storage", f"{settings.storage_url or settings.data_dir} can be written")
    if (free := shutil.disk_usage(settings.data_dir).free) < _LOW_DISK_BYTES:
        yield Finding("warning", "storage", f"only {free // 10**6} MB are free under {settings.data_dir}")


def _address(context: Context) -> Iterator[Finding]:
    url = context.settings.public_url or ""
    if url.startswith("https:"):
        yield Finding("ok", "address", url)
    else:
        yield Finding("warning", "address", "KARAWAN_PUBLIC_URL is not an https address, which phones need")


def _workers(context: Context) -> Iterator[Finding]:
    if context.settings.redis_url is None:
        yield Finding("ok", "workers", "jobs are run by `serve`, or by the command that asks")
        return
    from karawan.runtime import broker

    app = broker.connect(context.settings.redis_url)
    waiting = {queue: broker.backlog(app, queue) for queue in Queue}
    served = broker.served_queues(app)
    for queue in Queue:
        if queue in served:
            yield Finding("ok", "workers", f"the {queue} queue is served, with {waiting[queue]} waiting")
        else:
            yield Finding("problem", "workers", f"no worker serves the {queue} queue")


def _models(context: Context) -> Iterator[Finding]:
    python = context.settings.runner_python
    if python is None:
        yield Finding("ok", "models", "uv installs each runner's libraries on first use")
    elif shutil.which(python):
        yield Finding("ok", "models", f"runners use {python}")
    else:
        yield Finding("problem", "models", f"KARAWAN_RUNNER_PYTHON names {python}, which is not a program")


def _jobs(context: Context) -> Iterator[Finding]:
    with context.transaction() as session:
        failed = jobs.latest(session, JobState.FAILED, _NAMED)
    for job in failed:
        yield Finding("warning", "jobs", f"job {job.id} ({job.kind}) failed: {job.error}")
    if not failed:
        yield Finding("ok", "jobs", "none has failed")


def _audio(context: Context, quick: bool) -> Iterator[Finding]:
    storage = context.storage
    with context.transaction() as session:
        expected = inventory.expected_audio(session)
    # Listed after the rows were read: a file is written before its row, so no new take looks lost.
    present = set(storage.keys_under(""))
    readable = [] if quick else sorted(expected.keys() & present)
    intact = threads.mapped(lambda key: files.is_intact(storage, key, expected[key]), readable)
    suspect = {key for key, is_intact in zip(readable, intact, strict=True) if not is_intact}
    # What was erased meanwhile is no longer expected.
    with context.transaction() as session:
        since = inventory.expected_audio(session)
    missing, damaged = (expected.keys() & since.keys()) - present, suspect & since.keys()
    stray = {key for key in present - expected.keys() - since.keys() if key.startswith("speakers/")}
    if missing:
        yield Finding("problem", "audio", _listed("missing", missing))
    if damaged:
        yield Finding("problem", "audio", _listed("damaged", damaged))
    if stray:
        yield Finding("warning", "audio", _listed("with no row, as an interrupted upload leaves", stray))
    if not missing and not damaged:
        yield Finding("ok", "audio", f"all {len(expected)} files are {'present' if quick else 'intact'}")


def _listed(what: str, keys: set[str]) -> str:
    return f"{len(keys)} {what}: {', '.join(sorted(keys)[:_NAMED])}{', …' if len(keys) > _NAMED else ''}"
