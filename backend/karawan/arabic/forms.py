"""Display text, its transcript, and its duplicate key."""

import re
import unicodedata

TATWEEL = "\u0640"
# Short vowels, tanween, shadda, sukun and their extensions, the dagger alef, and Quranic marks.
DIACRITICS = (
    "\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed\u08d3-\u08e1\u08e3-\u08ff"
)
# With the letters that dialects add, such as گ چ ڤ پ ڨ ݣ.
LETTERS = "\u0621-\u063f\u0641-\u064a\u066e\u066f\u0671-\u06d3\u06d5\u0750-\u077f\u08a0-\u08c7"
# What is never seen: direction marks, joiners, the soft hyphen, and control codes other than spaces.
CONTROLS = "\x00-\x08\x0e-\x1b\x7f\xad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff"

MARKS = re.compile(f"[{DIACRITICS}{TATWEEL}]")
_CONTROLS = re.compile(f"[{CONTROLS}]")
_NOT_LETTERS = re.compile(r"[\W_]+")
_SPELLED_ALIKE = list(zip("أإآٱىةؤئیک", "اااايهوييك", strict=True))


def display(text: str) -> str:
    """Return text fit to show and store: composed, on one line, and free of invisible controls."""
    return " ".join(unicodedata.normalize("NFKC", _CONTROLS.sub("", text)).split())


def transcript(display_text: str) -> str:
    """Return what a release says was spoken: the display text without vowel marks or tatweel."""
    return " ".join(MARKS.sub("", display_text).split())


def duplicate_key(display_text: str) -> str:
    """Return a key shared by sentences that differ only in marks, punctuation, spaces or hamza."""
    key = display_text.replace(" ", "").replace(TATWEEL, "")
    # Several times as fast as `str.translate`, which has a quick path for ASCII alone.
    for variant, letter in _SPELLED_ALIKE:
        key = key.replace(variant, letter)
    return (key if key.isalnum() else _NOT_LETTERS.sub("", key)).casefold()
