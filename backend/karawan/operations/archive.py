"""The backup file: a plain tar archive, which ends with the checksums of all that is in it.

backup.json        {"format": 1, "revision": the schema's}
tables/NAME.tsv    a table in PostgreSQL's COPY text format, with a header
files/KEY          a stored file
checksums.json
"""

import hashlib
import io
import json
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO, cast

from karawan.errors import Conflict, Invalid

FORMAT = 1

_HEADER, _CHECKSUMS = "backup.json", "checksums.json"


class Writer:
    def __init__(self, tar: tarfile.TarFile) -> None:
        self._tar = tar
        self.checksums: dict[str, str] = {}

    def add(self, name: str, file: BinaryIO) -> None:
        file.seek(0)
        self.checksums[name] = _checksum(file)
        member = tarfile.TarInfo(name)
        member.size, member.mode = file.seek(0, io.SEEK_END), 0o600
        file.seek(0)
        self._tar.addfile(member, file)

    def add_json(self, name: str, value: object) -> None:
        self.add(name, io.BytesIO(json.dumps(value).encode()))


@contextmanager
def writing(file: BinaryIO, revision: str | None) -> Iterator[Writer]:
    with tarfile.open(fileobj=file, mode="w") as tar:
        writer = Writer(tar)
        writer.add_json(_HEADER, {"format": FORMAT, "revision": revision})
        yield writer
        writer.add_json(_CHECKSUMS, dict(writer.checksums))


class Reader:
    """A backup whose every member has been checked."""

    def __init__(self, tar: tarfile.TarFile) -> None:
        self._tar = tar
        self._members = {member.name: member for member in tar if member.isfile()}
        header = json.load(self.open(_HEADER))
        if header["format"] > FORMAT:
            raise Conflict("This campaign was last opened by a newer Karawan. Upgrade Karawan to open it.")
        self.revision: str = header["revision"]
        self._checksums: dict[str, str] = json.load(self.open(_CHECKSUMS))
        for name, sha256 in self._checksums.items():
            if {"..", "/"} & {*PurePosixPath(name.partition("/")[2]).parts} or "//" in name:
                raise ValueError(f"{name} leads outside the storage")
            if _checksum(self.open(name)) != sha256:
                raise ValueError(f"{name} is damaged")

    def names_under(self, folder: str) -> list[str]:
        return [name.removeprefix(f"{folder}/") for name in self._checksums if name.startswith(f"{folder}/")]

    def open(self, name: str) -> BinaryIO:
        return cast(BinaryIO, self._tar.extractfile(self._members[name]))


@contextmanager
def reading(path: Path) -> Iterator[Reader]:
    with path.open("rb") as file:
        try:
            reader = Reader(tarfile.open(fileobj=file, mode="r:"))  # noqa: SIM115 (it reads `file`, closed above)
        except (tarfile.TarError, KeyError, ValueError, TypeError) as error:
            raise Invalid(
                "%(file)s is not a whole Karawan backup: %(cause)s", file=path, cause=error
            ) from error
        yield reader


def _checksum(file: Any) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()
