"""Finding the keys that repeat an earlier one, exactly or nearly, without comparing every pair.

Keys that share runs of letters get the same MinHash in some band. Only those are compared, by edit
distance, so a pair that is reported is always similar, and a similar pair is seldom missed.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

SIMILAR_PERCENT = 90
# Below this, one letter makes another sentence.
MIN_NEAR_LETTERS = 16

_BANDS = 16
# Small enough that a chunk's letters stay in the processor's cache through all the bands.
_CHUNK = 1024
_MULTIPLIERS = np.arange(1, 4 * _BANDS, 2, dtype=np.uint32) ** np.uint32(5) * np.uint32(0x9E3779B1)


def twins(keys: Sequence[str], settled: int = 0) -> dict[int, int]:
    """Map the index of each key that repeats an earlier one to the index of the one that stays.

    The first `settled` keys stay, whatever they repeat.
    """
    first: dict[str, int] = {}
    exact = {n: at for n, key in enumerate(keys) if (at := first.setdefault(key, n)) != n and n >= settled}
    distinct = np.array([n for key, n in first.items() if len(key) >= MIN_NEAR_LETTERS], dtype=np.int64)
    near: dict[int, int] = {}
    for later, earlier in _similar_pairs(np.array(keys, dtype=object), distinct, settled):
        # A chain of small changes must not drop a sentence that is unlike the one that stays.
        stays = near.get(earlier, earlier)
        if later not in near and fuzz.ratio(keys[later], keys[stays]) >= SIMILAR_PERCENT:
            near[later] = stays
    return near | {n: near.get(at, at) for n, at in exact.items()}


def _similar_pairs(
    keys: NDArray[np.object_], among: NDArray[np.int64], settled: int
) -> Iterator[tuple[int, int]]:
    """Yield (later, earlier) in rising order."""
    if len(among) < 2:
        return
    bands = np.hstack([_bands(keys[among[at : at + _CHUNK]]) for at in range(0, len(among), _CHUNK)])
    found = []
    for band in bands:
        # One sort puts equal hashes together, each group in the order of the file.
        ranked = np.sort(band.astype(np.uint64) << np.uint64(32) | among.astype(np.uint64))
        hashes, indices = ranked >> np.uint64(32), (ranked & np.uint64(0xFFFFFFFF)).astype(np.int64)
        follows = np.flatnonzero((hashes[1:] == hashes[:-1]) & (indices[1:] >= settled)) + 1
        later, earlier = indices[follows], indices[follows - 1]
        scores = process.cpdist(keys[later], keys[earlier], scorer=fuzz.ratio, score_cutoff=SIMILAR_PERCENT)
        found.append((later * len(keys) + earlier)[scores.ravel() > 0])
    yield from (divmod(pair, len(keys)) for pair in np.unique(np.concatenate(found)).tolist())


def _bands(keys: NDArray[np.object_]) -> NDArray[np.uint32]:
    """Return a hash for each band and key, made of two MinHashes of the key's runs of four letters."""
    letters = np.frombuffer("".join(keys).encode("utf-32-le"), np.uint32) & np.uint32(0xFF)
    runs = letters[:-3] << 24 | letters[1:-2] << 16 | letters[2:-1] << 8 | letters[3:]
    runs *= np.uint32(0x85EBCA6B)
    runs ^= runs >> 15
    lengths = np.fromiter(map(len, keys), np.int64)
    ends = lengths.cumsum()
    # Every second span is the three runs that straddle two keys.
    spans = np.column_stack([ends - lengths, ends - 3]).ravel()[:-1]
    least = np.array([np.minimum.reduceat(runs * each, spans)[::2] for each in _MULTIPLIERS])
    bands: NDArray[np.uint32] = least[::2] * np.uint32(0xC2B2AE35) + least[1::2]
    return bands
