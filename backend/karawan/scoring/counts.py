"""Edit counts, from which every rate derives."""

from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz.distance.Levenshtein import distance


class Counts(NamedTuple):
    clips: int = 0
    word_errors: int = 0
    words: int = 0
    character_errors: int = 0
    characters: int = 0

    @property
    def wer(self) -> float | None:
        """Word error rate in percent, or None where the references are all empty."""
        return 100 * self.word_errors / self.words if self.words else None

    @property
    def cer(self) -> float | None:
        return 100 * self.character_errors / self.characters if self.characters else None


def count(reference: str, hypothesis: str) -> Counts:
    """Compare two normalised texts. Spaces count as characters, and an empty reference adds insertions."""
    words = reference.split()
    return Counts(
        1, distance(words, hypothesis.split()), len(words), distance(reference, hypothesis), len(reference)
    )


def total(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))
