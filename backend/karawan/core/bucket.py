"""Storage in an S3-compatible bucket. Its endpoint and keys come from the usual `AWS_*` variables."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import BinaryIO

from obstore.exceptions import BaseError
from obstore.store import S3Store

from karawan.core import threads
from karawan.core.storage import CHUNK_BYTES


class BucketStorage:
    def __init__(self, url: str) -> None:
        # A phone retries an upload by itself, so an outage is reported soon and not waited out.
        with _as_os_errors():
            self._store = S3Store.from_url(
                url, retry_config={"max_retries": 3, "retry_timeout": timedelta(seconds=15)}
            )

    def put(self, key: str, content: bytes | BinaryIO) -> None:
        with _as_os_errors():
            self._store.put(key, content)

    def put_all(self, files: Iterable[tuple[str, bytes]]) -> None:
        for _ in threads.mapped(lambda file: self.put(*file), files, batch=1):
            pass

    def get(self, key: str) -> bytes:
        with _as_os_errors():
            return bytes(self._store.get(key).bytes())

    def size(self, key: str) -> int:
        with _as_os_errors():
            return self._store.head(key)["size"]

    def chunks(self, key: str, start: int, end: int) -> Iterator[bytes]:
        # A request for each stretch, since one long answer would time out on a slow download.
        for offset in range(start, end, 8 * CHUNK_BYTES):
            with _as_os_errors():
                yield bytes(self._store.get_range(key, start=offset, end=min(end, offset + 8 * CHUNK_BYTES)))

    @contextmanager
    def on_disk(self, key: str) -> Iterator[Path]:
        with tempfile.NamedTemporaryFile(prefix="karawan-") as file:
            file.writelines(self.chunks(key, 0, self.size(key)))
            file.flush()
            yield Path(file.name)

    def keys_under(self, prefix: str) -> Iterator[str]:
        with _as_os_errors():
            for page in self._store.list(prefix):
                yield from (entry["path"] for entry in page)

    def delete(self, key: str) -> None:
        with _as_os_errors():
            self._store.delete(key)

    def delete_under(self, prefix: str) -> None:
        if keys := list(self.keys_under(prefix)):
            with _as_os_errors():
                self._store.delete(keys)


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except BaseError as error:
        raise OSError(f"The bucket did not answer: {str(error).splitlines()[0]}") from error
