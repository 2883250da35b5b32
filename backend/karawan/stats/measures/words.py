"""Vocabulary: its richness (the paper's Table 8), and how dialects differ in it (Figure 8)."""

import heapq
import math
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import chain, combinations

from karawan.stats.measures.similarity import Similarity, cosines

# The smallest country in the paper has 306 tokens.
SAMPLE_TOKENS = 300
TOP_TERMS = 100
LISTED_WORDS = 10
# A word seen once is no habit of a dialect, and a list of them could spell out a sentence.
_MIN_USES = 2


@dataclass(frozen=True)
class Richness:
    sentences: int
    tokens: int
    vocabulary: int
    hapaxes: int
    # The mean type-token ratio of all samples of SAMPLE_TOKENS tokens. None for a shorter text.
    sample_ratio: float | None

    @property
    def ratio(self) -> float:
        return self.vocabulary / self.tokens

    @property
    def hapax_proportion(self) -> float:
        return self.hapaxes / self.vocabulary


@dataclass(frozen=True)
class Overlap:
    one: str
    other: str
    shared: int
    either: int
    commonest: list[str]


@dataclass(frozen=True)
class Distinction:
    dialect: str
    vocabulary: int
    exclusive: int
    most_typical: list[str]


def count(sentences: Collection[str]) -> Counter[str]:
    return Counter(chain.from_iterable(map(str.split, sentences)))


def richness(sentences: int, words: Counter[str]) -> Richness:
    spectrum = Counter(words.values())
    return Richness(sentences, words.total(), len(words), spectrum[1], sample_ratio(words))


def sample_ratio(words: Counter[str], size: int = SAMPLE_TOKENS) -> float | None:
    """Return HD-D (McCarthy and Jarvis, 2007), which does not fall as a corpus grows.

    Each word adds the chance that it turns up among `size` tokens drawn without replacement.
    """
    tokens = words.total()
    if tokens < size:
        return None
    samples, spectrum = math.comb(tokens, size), Counter(words.values())
    expected = (types * (1 - math.comb(tokens - uses, size) / samples) for uses, types in spectrum.items())
    return math.fsum(expected) / size


def similarity(countries: Mapping[str, Counter[str]], top_terms: int = TOP_TERMS) -> Similarity:
    """Compare countries by the TF-IDF of the terms whose weight varies most between them.

    Each country is one document. Terms and weights are scikit-learn's defaults. A term has two letters
    or more, so the habit of writing "و" apart does not pass for a dialect. Its weight is its count, times
    ln((1 + countries) / (1 + countries with the term)) + 1, scaled to give each country unit length.
    """
    # Imported here, so that the server starts without it.
    import numpy as np

    terms = sorted(word for word in set().union(*countries.values()) if len(word) > 1)
    if len(countries) < 2 or not terms:
        return {}
    weights = np.array([[words.get(term, 0) for term in terms] for words in countries.values()], dtype=float)
    weights *= np.log((1 + len(countries)) / (1 + np.count_nonzero(weights, axis=0))) + 1
    # No length lies between 0 and 1, so the floor only spares a country without terms.
    weights /= np.linalg.norm(weights, axis=1, keepdims=True).clip(min=1)
    top = np.argsort(-weights.var(axis=0), kind="stable")[:top_terms]
    return cosines(list(countries), [weights[:, top].tolist()])


def overlaps(dialects: Mapping[str, Counter[str]]) -> list[Overlap]:
    found = []
    for (one, ours), (other, theirs) in combinations(sorted(dialects.items()), 2):
        shared = ours & theirs
        habits = {word: uses for word, uses in shared.items() if uses >= _MIN_USES}
        found.append(Overlap(one, other, len(shared), len(ours) + len(theirs) - len(shared), _best(habits)))
    return found


def distinctions(dialects: Mapping[str, Counter[str]]) -> list[Distinction]:
    """Set each of two or more dialects against all the others together."""
    everyone: Counter[str] = sum(dialects.values(), Counter())
    found = []
    for dialect, ours in sorted(dialects.items()):
        share = ours.total() / everyone.total()
        keyness = {
            word: _log_likelihood(uses, everyone[word], share)
            for word, uses in ours.items()
            if uses >= _MIN_USES and uses > share * everyone[word]
        }
        exclusive = sum(uses == everyone[word] for word, uses in ours.items())
        found.append(Distinction(dialect, len(ours), exclusive, _best(keyness)))
    return found


def _log_likelihood(uses: int, of: int, share: float) -> float:
    """Dunning's G², for a dialect that has `share` of all tokens and yet `uses` out `of` a word's uses."""
    sides = ((uses, share), (of - uses, 1 - share))
    return 2 * sum(seen * math.log(seen / (of * chance)) for seen, chance in sides if seen)


def _best(scores: Mapping[str, float]) -> list[str]:
    return heapq.nsmallest(LISTED_WORDS, scores, key=lambda word: (-scores[word], word))
