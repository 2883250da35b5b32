"""Whether countries speak of the same things: the paper's Figure 9."""

import random
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from karawan.stats.measures.similarity import Matrix, Similarity, cosines

SEEDS = range(5)
# Samples are as small as the smallest country, so one with a sentence or two would spoil every cell.
MIN_SENTENCES = 10

# Gives a row for each sentence.
Embed = Callable[[Sequence[str]], Matrix]


@dataclass(frozen=True)
class Comparison:
    sample: int
    similarity: Similarity


def compare(sentences: Mapping[str, Collection[str]], embed: Embed, max_sample: int) -> Comparison:
    """Average, over the seeds, the cosines between the centroids of equal samples of each country."""
    pools = {code: sorted(pool) for code, pool in sorted(sentences.items()) if len(pool) >= MIN_SENTENCES}
    if len(pools) < 2:
        return Comparison(0, {})
    size = min(max_sample, *map(len, pools.values()))
    # Seeded by country, or countries with translations of one text would all draw the same sentences.
    draws = [[random.Random(f"{seed} {code}").sample(pools[code], size) for code in pools] for seed in SEEDS]
    needed = sorted({sentence for draw in draws for sample in draw for sentence in sample})
    vectors = dict(zip(needed, embed(needed), strict=True))
    centroids = [
        [list(map(fmean, zip(*(vectors[sentence] for sentence in sample), strict=True))) for sample in draw]
        for draw in draws
    ]
    return Comparison(size, cosines(list(pools), centroids))
