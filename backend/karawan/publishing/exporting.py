"""Turning a snapshot into files, and writing those to a folder."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from sqlalchemy import select

from karawan.core import threads
from karawan.core.context import Context
from karawan.core.storage import Storage
from karawan.errors import Conflict, Unavailable
from karawan.publishing import documents, formats, manifest, snapshots
from karawan.publishing.formats.base import Clip
from karawan.publishing.manifest import About, File, Line
from karawan.publishing.models import Download
from karawan.publishing.snapshots import Item, Snapshot
from karawan.recordings.files import checksum
from karawan.releases import versions
from karawan.releases.models import Release

Progress = Callable[[int, int], None]
Result = TypeVar("Result")

_CLIPS_PER_REPORT = 512


def export(
    context: Context,
    version: str,
    folder: Path,
    format_name: str = formats.DEFAULT,
    *,
    full_rate: bool = False,
    progress: Progress = lambda _done, _total: None,
) -> About:
    """Write a release to a new or empty folder, which a failure leaves empty."""
    if folder.exists() and any(folder.iterdir()):
        raise Conflict("%(folder)s is not empty.", folder=folder)
    with context.transaction() as session:
        release = versions.published(session, version)
        snapshot = snapshots.take(session, release, format_name, full_rate=full_rate)
    try:
        produce(context.storage, snapshot, lambda file: file.write_into(folder), progress, in_order=False)
        with context.transaction() as session:
            revision = select(Release.revision).filter_by(id=release.id).with_for_update(read=True)
            if session.scalar(revision) != release.revision:
                raise Conflict("A speaker withdrew during the export. Run it again.")
            session.add(Download(release_id=release.id, revision=release.revision, format=format_name))
    except BaseException:
        _empty(folder)
        raise
    return snapshot.about


def produce(
    storage: Storage, snapshot: Snapshot, put: Callable[[File], None], progress: Progress, *, in_order: bool
) -> None:
    """Hand `put` every file of an export: in order, or else from several threads at once, which is faster.

    `SHA256SUMS` comes last, so that only a whole copy has it.
    """
    layout = formats.get(snapshot.about.format)
    read = _at_full_rate if snapshot.about.full_rate else _as_released
    lines: list[Line] = []
    sums: dict[str, str] = {}

    def deliver(files: Iterable[File]) -> None:
        for file in files:
            put(file)
            sums[file.name] = file.sha256

    def copy(item: Item) -> Line:
        clip = read(storage, item)
        deliver(layout.audio([clip]))
        return clip[0]

    def clips() -> Iterator[Clip]:
        for line, flac in _in_threads(partial(read, storage), snapshot.items, progress):
            lines.append(line)
            yield line, flac

    if in_order or layout.packs_audio:
        deliver(layout.audio(clips()))
    else:
        lines += _in_threads(copy, snapshot.items, progress)
    deliver(documents.written(snapshot.about, lines, snapshot.datasheet))
    put(manifest.sums_file(sums))


def _empty(folder: Path) -> None:
    for entry in folder.glob("*"):
        if entry.is_dir():
            shutil.rmtree(entry)
        else:
            entry.unlink()


def _in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], progress: Progress
) -> Iterator[Result]:
    for done, result in enumerate(threads.mapped(work, items), 1):
        yield result
        if done % _CLIPS_PER_REPORT == 0 or done == len(items):
            progress(done, len(items))


def _as_released(storage: Storage, item: Item) -> Clip:
    return item.line, _stored(storage, item, item.audio_key, item.line["sha256"])


def _at_full_rate(storage: Storage, item: Item) -> Clip:
    from karawan.audio import conversion, decoding

    original = decoding.decode(_stored(storage, item, item.original_key, item.original_sha256))
    sound = conversion.trimmed(original, item.trim_start_ms, item.trim_end_ms)
    flac, line = conversion.to_flac(sound), item.line.copy()
    line["sha256"], line["duration"] = checksum(flac), len(sound.samples) / sound.rate
    line["num_samples"], line["sampling_rate"] = len(sound.samples), sound.rate
    return line, flac


def _stored(storage: Storage, item: Item, key: str, sha256: str) -> bytes:
    with suppress(FileNotFoundError):
        content = storage.get(key)
        if checksum(content) == sha256:
            return content
    raise Unavailable(
        "The audio of recording %(id)s is missing or damaged, or its speaker has just withdrawn.",
        id=item.line["id"],
    )
