"""JSON Lines manifests, as NeMo and the leaderboard write them."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from karawan import textfiles
from karawan.errors import Invalid, TooLarge

MAX_BYTES = 500_000_000
# Ten minutes of fast speech. Comparing two texts takes time in proportion to both their lengths.
MAX_TEXT_LENGTH = 30_000
SPEAKER_FIELDS = ("speaker_id", "client_id", "speaker")


@dataclass(frozen=True)
class Line:
    number: int
    fields: Mapping[str, Any]

    def get(self, name: str) -> Any:
        """Find a field in any letter case."""
        if name in self.fields:
            return self.fields[name]
        return next((value for key, value in self.fields.items() if key.strip().lower() == name), None)

    def text(self, name: str) -> str:
        """Return a field that must be there, though it may be empty."""
        value = self.get(name)
        if not isinstance(value, str | int):
            raise Invalid("Line %(number)s has no %(names)s.", number=self.number, names=name)
        if len(text := storable(value)) > MAX_TEXT_LENGTH:
            raise TooLarge(
                "Line %(number)s has over %(limit)s characters of text.",
                number=self.number,
                limit=MAX_TEXT_LENGTH,
            )
        return text

    def seconds(self, name: str) -> float | None:
        try:
            value = float(self.get(name))
        except (TypeError, ValueError, OverflowError):
            return None
        return value if 0 <= value < math.inf else None

    @property
    def audio_name(self) -> str:
        """The path as it is written, with any `offset`, which tells the segments of one file apart."""
        path, offset = storable(self.get("audio_filepath") or ""), self.seconds("offset")
        return path if offset is None else f"{path}@{offset:.3f}"

    @property
    def speaker(self) -> str:
        return next((storable(each) for each in map(self.get, SPEAKER_FIELDS) if each not in (None, "")), "")


def storable(value: object) -> str:
    """Return a JSON value as text, less the NULs and lone surrogates that PostgreSQL refuses."""
    return str(value).replace("\0", "").encode(errors="ignore").decode()


def read(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise TooLarge("The file is over %(limit)s MB.", limit=MAX_BYTES // 10**6)
    return content


def lines(content: bytes) -> Iterator[Line]:
    numbered = list(textfiles.numbered_lines(textfiles.decode(content)))
    if not numbered:
        raise Invalid("The file is empty.")
    return (Line(number, textfiles.json_object(line, number)) for number, line in numbered)
