"""WER and CER of normalised pairs, against jiwer.

Both score the same 6,189 made-up sentences, the size of BULBUL's test split, against copies in which
about two words in five are misspelt, dropped or doubled. Each figure is the median of five runs.
"""

import itertools
import random
from collections.abc import Iterator

import jiwer

from benchmarks.filling import sentences
from benchmarks.harness import Result, median_seconds
from karawan.arabic.normalizers import bulbul
from karawan.scoring.counts import count, total

CLIPS = 6189


def run() -> Iterator[Result]:
    rng = random.Random(0)
    said = [bulbul(text) for text in itertools.islice(sentences(rng), CLIPS)]
    written = [misheard(text, rng) for text in said]

    def ours() -> tuple[float, float]:
        counts = total(map(count, said, written))
        return counts.word_errors / counts.words, counts.character_errors / counts.characters

    def peer() -> tuple[float, float]:
        return jiwer.wer(said, written), jiwer.cer(said, written)

    assert ours() == peer()
    our_s, peer_s = median_seconds(ours, 5), median_seconds(peer, 5)
    yield Result("WER and CER", 10, peer_s / our_s, f"{1000 * our_s:.0f} ms", f"jiwer {1000 * peer_s:.0f} ms")


def misheard(text: str, rng: random.Random) -> str:
    def changed(word: str) -> str:
        return rng.choices([word, word[:-1] + "ه", "", f"{word} {word}"], [60, 30, 5, 5])[0]

    return " ".join(" ".join(map(changed, text.split())).split())
