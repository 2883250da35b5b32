"""Turning a snapshot into files, and writing those to a folder."""

import shutil
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import chain
from pathlib import Path

from sqlalchemy import select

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

# Clips are read and hashed this far ahead of the writer, which bounds the memory.
_READERS, _CLIPS_PER_READ = 4, 16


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
        for file in files(context.storage, snapshot, progress):
            write(folder, file)
        with context.transaction() as session:
            revision = select(Release.revision).filter_by(id=release.id).with_for_update(read=True)
            if session.scalar(revision) != release.revision:
                raise Conflict("A speaker withdrew during the export. Run it again.")
            session.add(Download(release_id=release.id, revision=release.revision, format=format_name))
    except BaseException:
        _empty(folder)
        raise
    return snapshot.about


def files(storage: Storage, snapshot: Snapshot, progress: Progress) -> Iterator[File]:
    """Yield every file of an export. `SHA256SUMS` comes last, so that only a whole copy has it."""
    lines: list[Line] = []

    def clips() -> Iterator[Clip]:
        for batch in _read_ahead(storage, snapshot):
            lines.extend(line for line, _flac in batch)
            yield from batch
            progress(len(lines), len(snapshot.items))

    # `written` is lazy, so it sees the lines once the audio has passed and given them their checksums.
    audio = formats.get(snapshot.about.format).audio(clips())
    sums = {}
    for file in chain(audio, documents.written(snapshot.about, lines, snapshot.datasheet)):
        sums[file.name] = file.sha256
        yield file
    yield manifest.sums_file(sums)


def write(folder: Path, file: File) -> None:
    path = folder / file.name
    try:
        path.write_bytes(file.content)
    except FileNotFoundError:
        path.parent.mkdir(parents=True)
        path.write_bytes(file.content)


def _empty(folder: Path) -> None:
    for entry in folder.glob("*"):
        if entry.is_dir():
            shutil.rmtree(entry)
        else:
            entry.unlink()


def _read_ahead(storage: Storage, snapshot: Snapshot) -> Iterator[list[Clip]]:
    read = _at_full_rate if snapshot.about.full_rate else _as_released

    def read_each(items: Sequence[Item]) -> list[Clip]:
        return [read(storage, item) for item in items]

    reading: deque[Future[list[Clip]]] = deque()
    with ThreadPoolExecutor(_READERS) as pool:
        for start in range(0, len(snapshot.items), _CLIPS_PER_READ):
            reading.append(pool.submit(read_each, snapshot.items[start : start + _CLIPS_PER_READ]))
            if len(reading) > _READERS:
                yield reading.popleft().result()
        yield from (future.result() for future in reading)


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
