"""Edit counts, from which every rate derives."""

from dataclasses import dataclass
from typing import Self

from rapidfuzz.distance import Levenshtein


@dataclass(frozen=True)
class Counts:
    clips: int = 0
    word_errors: int = 0
    words: int = 0
    character_errors: int = 0
    characters: int = 0

    def __add__(self, other: Self) -> "Counts":
        return Counts(
            self.clips + other.clips,
            self.word_errors + other.word_errors,
            self.words + other.words,
            self.character_errors + other.character_errors,
            self.characters + other.characters,
        )

    @property
    def wer(self) -> float | None:
        """Word error rate in percent, or None where the references are all empty."""
        return 100 * self.word_errors / self.words if self.words else None

    @property
    def cer(self) -> float | None:
        return 100 * self.character_errors / self.characters if self.characters else None


def count(reference: str, hypothesis: str) -> Counts:
    """Compare two normalised texts. Spaces count as characters."""
    words = reference.split()
    return Counts(
        clips=1,
        word_errors=Levenshtein.distance(words, hypothesis.split()),
        words=len(words),
        character_errors=Levenshtein.distance(reference, hypothesis),
        characters=len(reference),
    )
