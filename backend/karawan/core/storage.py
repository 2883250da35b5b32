"""Where audio and other files live, by key: in the data folder, or in a bucket."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Protocol

from karawan.core.settings import Settings

CHUNK_BYTES = 1 << 20


class Storage(Protocol):
    """A missing key raises FileNotFoundError, and storage that is full or down another OSError."""

    def put(self, key: str, content: bytes | BinaryIO) -> None:
        """Store `content`. On return it survives a power cut, and no reader ever sees part of it."""

    def put_all(self, files: Iterable[tuple[str, bytes]]) -> None:
        """Store many files, under keys that nobody reads yet. On return they all survive a power cut."""

    def get(self, key: str) -> bytes: ...

    def size(self, key: str) -> int: ...

    def chunks(self, key: str, start: int, end: int) -> Iterator[bytes]: ...

    def on_disk(self, key: str) -> AbstractContextManager[Path]:
        """Give a path from which a key can be read until the block ends."""

    def keys_under(self, prefix: str) -> Iterator[str]: ...

    def delete(self, key: str) -> None: ...

    def delete_under(self, prefix: str) -> None: ...


def open_storage(settings: Settings) -> Storage:
    if settings.storage_url is None:
        return FolderStorage(settings.data_dir / "files")
    from karawan.core.bucket import BucketStorage

    return BucketStorage(settings.storage_url)


@dataclass(frozen=True)
class FolderStorage:
    root: Path

    def put(self, key: str, content: bytes | BinaryIO) -> None:
        path = self.root / key
        _make_folder(path.parent)
        descriptor, draft = tempfile.mkstemp(dir=path.parent, suffix=".part")
        try:
            with os.fdopen(descriptor, "wb") as file:
                if isinstance(content, bytes):
                    file.write(content)
                else:
                    shutil.copyfileobj(content, file, CHUNK_BYTES)
                file.flush()
                os.fsync(descriptor)
            Path(draft).replace(path)
        except BaseException:
            Path(draft).unlink(missing_ok=True)
            raise
        _sync_folder(path.parent)

    def put_all(self, files: Iterable[tuple[str, bytes]]) -> None:
        for key, content in files:
            path = self.root / key
            _make_folder(path.parent)
            path.touch(mode=0o600)
            path.write_bytes(content)
        os.sync()

    def get(self, key: str) -> bytes:
        return (self.root / key).read_bytes()

    def size(self, key: str) -> int:
        return (self.root / key).stat().st_size

    def chunks(self, key: str, start: int, end: int) -> Iterator[bytes]:
        with (self.root / key).open("rb") as file:
            file.seek(start)
            for offset in range(start, end, CHUNK_BYTES):
                yield file.read(min(CHUNK_BYTES, end - offset))

    def on_disk(self, key: str) -> AbstractContextManager[Path]:
        return nullcontext(self.root / key)

    def keys_under(self, prefix: str) -> Iterator[str]:
        for folder, _folders, names in os.walk(self.root / prefix):
            inside = "".join(f"{part}/" for part in Path(folder).relative_to(self.root).parts)
            yield from (inside + name for name in names)

    def delete(self, key: str) -> None:
        (self.root / key).unlink(missing_ok=True)

    def delete_under(self, prefix: str) -> None:
        if (self.root / prefix).exists():
            shutil.rmtree(self.root / prefix)


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
        _sync_folder(folder.parent)


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
