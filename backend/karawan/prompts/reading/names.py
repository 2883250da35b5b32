"""Taking the names of a chat's members out of what they wrote."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

from karawan.arabic import forms

# It has the form of a handle, so that cleaning removes it as one. The space keeps it off the next word.
STAND_IN = "@name "

_WORD = re.compile(rf"(?:[^\W\d_]|[{forms.DIACRITICS}])+")
_RUN = re.compile(r"(.)\1+")
_TANWEEN_ALEF = re.compile("\u064bا$|ا\u064b$")
# Parts of names that are everyday words on their own.
_COMMON = {"ابو", "ام", "بن", "ابن", "بنت", "عبد", "اله", "ال", "الدين", "من", "في", "مع", "يا"}
# Everyday words that are also a spelling of a name: of علي, هناء, منى, حسن and so on.
_LOOK_ALIKE = re.compile("[وف]?(?:على|هنا|هدا|من[اهي]|حسنا|[اأإ]ل[اى]|ولا|لما|بها|برا|سن[ةه])")
_PREFIXES = ("و", "ل", "ب", "ف", "ول", "وب")


class Names:
    def __init__(self, full_names: Iterable[str]) -> None:
        self.words: set[str] = set()
        self.as_written: set[str] = set()
        # A chat repeats its words. The answers go with this object, so none outlives the import.
        self._is_name = cache(self._judged)
        for name in full_names:
            parts = [word for word in _WORD.findall(forms.transcript(forms.display(name))) if len(word) > 1]
            self.as_written.update(parts)
            self.words.update(each for part in parts for each in _spellings(part) if each not in _COMMON)
            # عبد الله is also written as one word.
            self.words.update(_folded(first) + _folded(second) for first, second in pairwise(parts))

    def hide(self, text: str) -> str:
        """Replace each name, and the يا that calls it, with a stand-in."""
        text = forms.display(text)
        matches = list(_WORD.finditer(text))
        words = [_folded(match[0]) for match in matches]
        hidden = {
            n for n, match in enumerate(matches) if self._is_name(match[0], n > 0 and words[n - 1] == "يا")
        }
        for n, (first, second) in enumerate(pairwise(words)):
            if first + second in self.words:
                hidden |= {n, n + 1}
        hidden |= {n - 1 for n in hidden if n and words[n - 1] == "يا"}
        pieces: list[str] = []
        done = 0
        for n in sorted(hidden):
            between = text[done : matches[n].start()].removesuffix("@")
            if between.strip() or not pieces:
                pieces += [between, STAND_IN]
            done = matches[n].end()
        return "".join(pieces) + text[done:]

    def _judged(self, word: str, is_called: bool) -> bool:
        if _LOOK_ALIKE.fullmatch(bare := forms.transcript(word)) and not is_called:
            return bare in self.as_written
        return not self.words.isdisjoint(_readings(word))


def _readings(word: str) -> set[str]:
    """Return the names that a word may be: itself, and what follows a prefix."""
    word = _TANWEEN_ALEF.sub("", word)
    whole = _spellings(word) | _spellings(word.removeprefix("يا"))
    # A prefix on a name of two letters makes too many ordinary words.
    return whole | {
        rest for each in whole for prefix in _PREFIXES if len(rest := each.removeprefix(prefix)) > 2
    }


def _spellings(word: str) -> set[str]:
    """A hamza may sit on any letter or none (رؤوف, رئوف, رءوف), and a last ة or ى be written ا."""
    others = map(_folded, [re.sub("[ؤئ]", "", word), re.sub("[ةى]$", "ا", word)])
    # With two letters left, it is more often an everyday word.
    return {_folded(word), *(each for each in others if len(each) > 2)}


def _folded(word: str) -> str:
    """Fold a word's plainest variants together, stretched ones too."""
    return _RUN.sub(r"\1", forms.duplicate_key(word).replace("ء", ""))
