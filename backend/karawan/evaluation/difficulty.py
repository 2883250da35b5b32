"""Two causes of errors that the BULBUL paper suspects: long recordings, and rare words."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from rapidfuzz.distance.Levenshtein import distance

from karawan.errors import N_
from karawan.scoring import alignment
from karawan.scoring.counts import Counts

# In capitals, which no field of an outside manifest has.
LENGTH, FREQUENCY = "LENGTH", "FREQUENCY"
# Each band's name, by the least number of seconds, or of uses, that it takes.
BANDS = {
    LENGTH: {0: N_("Under 5 s"), 5: N_("5 to 10 s"), 10: N_("10 to 30 s"), 30: N_("30 s or more")},
    FREQUENCY: {1: N_("Used once"), 2: N_("Used 2 to 9 times"), 10: N_("Used 10 times or more")},
}


def band(field: str, amount: float) -> str:
    floors = list(BANDS[field])
    return str(floors[bisect_right(floors, amount) - 1])


def frequency_bands(references: Iterable[str]) -> dict[str, str]:
    """Return each word's band. A sentence counts once, however many people read it."""
    uses = Counter(word for text in set(references) for word in text.split())
    return {word: band(FREQUENCY, times) for word, times in uses.items()}


def by_frequency(said: str, written: str, bands: Mapping[str, str]) -> dict[str, Counts]:
    """Count one recording's errors by the band of the word that was said. An inserted word has none."""
    words = defaultdict(list)
    for word, heard in alignment.aligned(said, written):
        if word:
            words[bands[word]].append((word != heard, 1, distance(word, heard), len(word)))
    return {code: Counts(1, *map(sum, zip(*each, strict=True))) for code, each in words.items()}
