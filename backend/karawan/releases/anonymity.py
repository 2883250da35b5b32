"""The one rule for age and gender in anything that leaves the team.

Among a handful of speakers, a dialect with an age and a gender can point to one person.
"""

from collections import Counter
from collections.abc import Hashable, Iterable

MIN_SPEAKERS = 5


def hides_demographics(speaker_count: int) -> bool:
    """Say whether a dialect with this many speakers has their age and gender hidden."""
    return speaker_count < MIN_SPEAKERS


def hidden_dialects(voices: Iterable[tuple[str, Hashable]]) -> set[str]:
    """Return the dialects to hide, given pairs of a dialect and a speaker. A pair may repeat."""
    speakers = Counter(dialect for dialect, _speaker in set(voices))
    return {dialect for dialect, count in speakers.items() if hides_demographics(count)}
