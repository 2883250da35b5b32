"""Text files as people save them."""

import json
from collections.abc import Iterator
from typing import Any

import charset_normalizer

from karawan.errors import Invalid

# What Arabic editors and Excel write. Left open, detection mistakes short Arabic for Cyrillic.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1256"]


def decode(content: bytes) -> str:
    """Return a file's text, with "\\n" ending every line."""
    match = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None or "\0" in str(match):
        raise Invalid("This is not a text file. Save it as UTF-8 text and try again.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank, with its number as an editor shows it."""
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())


def json_object(line: str, number: int) -> dict[str, Any]:
    """Parse one line of a JSON Lines file."""
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise Invalid("Line %(number)s is not a JSON object.", number=number)
    return value
