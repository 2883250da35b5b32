"""Display text, its transcript, and its duplicate key."""

import re
import unicodedata

TATWEEL = "\u0640"
# Short vowels, tanween, shadda, sukun and their extensions, the dagger alef, and Quranic marks.
DIACRITICS = (
    "\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed\u08d3-\u08e1\u08e3-\u08ff"
)

_MARKS = re.compile(f"[{DIACRITICS}{TATWEEL}]")
_CONTROLS = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f\u061c\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
_NOT_LETTERS = re.compile(r"[\W_]+")
_SPELLED_ALIKE = str.maketrans("أإآٱىةؤئیک", "اااايهوييك")


def display(text: str) -> str:
    """Return text fit to show and store: composed, on one line, and free of invisible controls."""
    return " ".join(unicodedata.normalize("NFKC", _CONTROLS.sub("", text)).split())


def transcript(display_text: str) -> str:
    """Return what a release says was spoken: the display text without vowel marks or tatweel."""
    return " ".join(_MARKS.sub("", display_text).split())


def duplicate_key(display_text: str) -> str:
    """Return a key shared by sentences that differ only in marks, punctuation, spaces or hamza."""
    return _NOT_LETTERS.sub("", _MARKS.sub("", display_text)).translate(_SPELLED_ALIKE).casefold()
