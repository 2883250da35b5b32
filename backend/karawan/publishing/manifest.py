"""The records in every export, whatever its format: `manifest.jsonl`, `release.json` and `SHA256SUMS`."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import to_json
from typing_extensions import TypedDict

from karawan.errors import Invalid, NotFound
from karawan.recordings.files import checksum
from karawan.releases.models import Split, Subset

MANIFEST, ABOUT, SUMS, README = "manifest.jsonl", "release.json", "SHA256SUMS", "README.md"

# No part of a name starts with a dot, so none leads out of the folder.
_SUM_LINE = re.compile(r"([0-9a-f]{64})  ((?:\w[\w.-]*/)*\w[\w.-]*)")


class Line(TypedDict):
    """One recording. docs/releases.md describes each field."""

    id: str
    audio_filepath: str
    duration: float
    text: str
    speaker_id: str
    country: str
    dialect: str
    variety: str
    subset: Subset
    split: Split
    sha256: str
    sampling_rate: int
    num_samples: int
    gender: str | None
    age_group: str | None
    domain: str | None
    noise_reason: str | None
    text_overlap: bool
    allows_synthesis: bool
    licence: str
    source: str | None
    text_source: str | None
    text_licence: str | None


# The type of each field's values, for the formats that declare them.
FIELD_TYPES = {
    name: kind if kind in (float, int, bool) else str for name, kind in Line.__annotations__.items()
}


class About(BaseModel):
    """Which copy of which release a folder holds."""

    title: str
    publisher: str
    version: str
    revision: int
    published: date
    licence: str
    format: str
    # None in a copy of the whole release.
    country: str | None = None
    full_rate: bool = False
    pruned_recordings: int = 0


class File(NamedTuple):
    name: str
    content: bytes
    sha256: str

    @classmethod
    def of(cls, name: str, content: str | bytes) -> Self:
        content = content.encode() if isinstance(content, str) else content
        return cls(name, content, checksum(content))

    def write_into(self, folder: Path) -> None:
        path = folder / self.name
        try:
            path.write_bytes(self.content)
        except FileNotFoundError:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(self.content)


def json_lines(name: str, records: Iterable[object]) -> File:
    return File.of(name, b"".join(to_json(record) + b"\n" for record in records))


def sums_file(sums: Mapping[str, str]) -> File:
    return File.of(SUMS, "".join(f"{sums[name]}  {name}\n" for name in sorted(sums)))


def read_sums(folder: Path) -> dict[str, str]:
    if not (folder / SUMS).is_file():
        raise NotFound("%(folder)s is not an exported release: it has no SHA256SUMS.", folder=folder)
    sums = {}
    for number, text in enumerate((folder / SUMS).read_text("utf-8", "replace").splitlines(), 1):
        if not (match := _SUM_LINE.fullmatch(text)):
            raise Invalid("Line %(line)s of %(file)s is damaged.", line=number, file=SUMS)
        sums[match[2]] = match[1]
    return sums


def read_lines(folder: Path) -> list[Line]:
    shape, lines = TypeAdapter(Line), []
    with (folder / MANIFEST).open("rb") as file:
        for number, text in enumerate(file, 1):
            try:
                lines.append(shape.validate_json(text))
            except ValidationError:
                raise Invalid("Line %(line)s of %(file)s is damaged.", line=number, file=MANIFEST) from None
    return lines
