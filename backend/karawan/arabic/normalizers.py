"""The named scoring forms. docs/evaluation.md lists their code points."""

import re
import string
import unicodedata
from collections.abc import Callable

from karawan.arabic.forms import MARKS

DEFAULT = "bulbul"


class _BulbulTable(dict[int, str]):
    """A `str.translate` table that works out each character the first time it is met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if MARKS.match(character) or category[0] in "PS" or category == "Cf":
            character = ""
        elif category == "Nd":
            character = str(unicodedata.digit(character))
        elif character in "آأإٱ":
            character = "ا"
        self[code] = character
        return character


_BULBUL = _BulbulTable()
_LEADERBOARD = str.maketrans(
    "پڤآأإؤئ٠١٢٣٤٥٦٧٨٩",
    "بفاااوي0123456789",
    string.punctuation + "،؛؟ء" + "".join(map(chr, range(0x064B, 0x0653))),
)
_LONE_WAW = re.compile(r"(^|\s)و\s+")


def bulbul(text: str) -> str:
    """The form of the BULBUL paper's appendix F.1."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_BULBUL).split())


def leaderboard(text: str) -> str:
    """The Open Universal Arabic ASR Leaderboard's form, quirks included."""
    return " ".join(_LONE_WAW.sub(r"\1و", text.translate(_LEADERBOARD)).split())


NORMALIZERS: dict[str, Callable[[str], str]] = {"bulbul": bulbul, "leaderboard": leaderboard}
