"""What a model wrote in place of what was said."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import zip_longest

from rapidfuzz.distance import Levenshtein

# What was said and what was written. One side is empty for an insertion or a deletion.
Pair = tuple[str, str]


def aligned(reference: str, hypothesis: str) -> list[Pair]:
    """Pair the words of two normalised texts, with as few edits as can be."""
    said, written = reference.split(), hypothesis.split()
    return [
        pair
        for _tag, start, end, other_start, other_end in Levenshtein.opcodes(said, written).as_list()
        for pair in zip_longest(said[start:end], written[other_start:other_end], fillvalue="")
    ]


def word_confusions(texts: Iterable[Pair]) -> Counter[Pair]:
    """Count the words that were replaced by others."""
    return Counter(pair for each in texts for pair in aligned(*each) if all(pair) and pair[0] != pair[1])


def letter_confusions(words: Mapping[Pair, int]) -> Counter[Pair]:
    """Count the letters replaced, dropped or added in confused words.

    A word counts only if half of it survived, since the letters of unrelated words line up by chance.
    """
    letters: Counter[Pair] = Counter()
    for (said, written), times in words.items():
        edits = Levenshtein.editops(said, written)
        if 2 * len(edits) <= max(len(said), len(written)):
            for edit in edits:
                lost = "" if edit.tag == "insert" else said[edit.src_pos]
                gained = "" if edit.tag == "delete" else written[edit.dest_pos]
                letters[lost, gained] += times
    return letters
