"""Taking the names of a chat's members out of what they wrote."""

import re
from collections.abc import Iterable
from itertools import pairwise

from karawan.arabic import forms

# It has the form of a handle, so that cleaning removes it as one. The space keeps it off the next word.
STAND_IN = "@name "

_WORD = re.compile(rf"(?:[^\W\d_]|[{forms.DIACRITICS}])+")
_RUN = re.compile(r"(.)\1+")
# Parts of names that are everyday words on their own.
_COMMON = {"ابو", "ام", "بن", "ابن", "بنت", "عبد", "اله", "ال", "الدين", "من", "في", "مع", "يا"}
_PREFIXES = ("يا", "و", "ل", "ب", "ف", "ول", "وب")


class Names:
    def __init__(self, full_names: Iterable[str]) -> None:
        self.words: set[str] = set()
        for name in full_names:
            parts = [_spelling(word) for word in _WORD.findall(forms.display(name)) if len(word) > 1]
            self.words.update(part for part in parts if part not in _COMMON)
            # عبد الله is also written as one word.
            self.words.update(first + second for first, second in pairwise(parts))

    def hide(self, text: str) -> str:
        """Replace each name, and the يا that calls it, with a stand-in."""
        text = forms.display(text)
        matches = list(_WORD.finditer(text))
        words = [_spelling(match[0]) for match in matches]
        hidden = {n for n, word in enumerate(words) if self._is_name(word)}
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

    def _is_name(self, word: str) -> bool:
        # A prefix on a name of two letters makes too many ordinary words.
        return word in self.words or any(
            word.startswith(prefix) and len(word) > len(prefix) + 2 and word[len(prefix) :] in self.words
            for prefix in _PREFIXES
        )


def _spelling(word: str) -> str:
    """Fold a word's spellings together, stretched ones too, but keep the preposition على apart from علي."""
    return word if word == "على" else _RUN.sub(r"\1", forms.duplicate_key(word))
