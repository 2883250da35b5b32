"""Cutting one country's speakers into splits. Needs no database."""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import Bounds

from karawan.releases import balancing
from karawan.releases.balancing import Vector, Wish
from karawan.releases.models import Split


@dataclass(frozen=True)
class Voice:
    """A speaker, with how much of each kind of speech they have in the release, in any one unit."""

    id: uuid.UUID
    dialect: str
    gender: str | None = None
    dialectal: int = 0
    accented: int = 0
    # The split that an earlier release gave them.
    split: Split | None = None


def assign(voices: Iterable[Voice], train_share: float = 0) -> dict[uuid.UUID, Split]:
    """Return every speaker's split. Those who have one keep it, and the rest restore the balance."""
    everyone = sorted(voices, key=lambda voice: (-voice.dialectal, -voice.accented, voice.id))
    train = {voice.id for voice in everyone if voice.split is Split.TRAIN}
    if train_share:
        train |= _train([voice for voice in everyone if voice.dialectal], train_share)
    held_out = [voice for voice in everyone if voice.id not in train and (voice.dialectal or voice.accented)]
    dev = {voice.id for voice in held_out} - _test(held_out)
    chosen = dict.fromkeys(train, Split.TRAIN) | dict.fromkeys(dev, Split.DEV)
    return {voice.id: voice.split or chosen.get(voice.id, Split.TEST) for voice in everyone}


def _train(voices: Sequence[Voice], share: float) -> set[uuid.UUID]:
    new = np.array([voice.split is None for voice in voices], float)
    # Dev and test each need a speaker before train gets any.
    spare = new.sum() - len({Split.DEV, Split.TEST} - {voice.split for voice in voices})
    if spare <= 0:
        return set()
    dialectal, accented = _speech(voices)
    wishes = [_not_all(accented, cost=10), *_strata(voices, dialectal, share)]
    taken = balancing.choose(dialectal, share, _bounds(voices, Split.TRAIN), wishes, [Wish(new, high=spare)])
    return {voice.id for voice, is_taken in zip(voices, taken, strict=True) if is_taken}


def _test(voices: Sequence[Voice]) -> set[uuid.UUID]:
    if all(voice.split for voice in voices):
        return {voice.id for voice in voices if voice.split is Split.TEST}
    dialectal, accented = _speech(voices)
    speech = dialectal if dialectal.any() else accented
    wishes = [_some(speech, cost=100), _not_all(speech, cost=30), _some(accented, cost=10)]
    wishes += _strata(voices, speech, 0.5)
    if accented.any():
        wishes.append(balancing.share_of(accented, 0.5, cost=0.1))
    taken = balancing.choose(speech, 0.5, _bounds(voices, Split.TEST), wishes)
    return {voice.id for voice, is_taken in zip(voices, taken, strict=True) if is_taken}


def _speech(voices: Sequence[Voice]) -> tuple[Vector, Vector]:
    dialectal, accented = np.array([(voice.dialectal, voice.accented) for voice in voices], float).T
    return dialectal, accented


def _bounds(voices: Sequence[Voice], split: Split) -> Bounds:
    return Bounds([each.split is split for each in voices], [each.split in (split, None) for each in voices])


def _some(amounts: Vector, cost: float) -> Wish:
    """Wish that one of the speakers who have any, if there are such, be taken."""
    return Wish(np.sign(amounts), low=float(amounts.any()), cost=cost)


def _not_all(amounts: Vector, cost: float) -> Wish:
    """Wish that one of the speakers who have any, if there are such, be left."""
    holders = int(np.count_nonzero(amounts))
    return Wish(np.sign(amounts), high=max(holders - 1, 0), cost=cost)


def _strata(voices: Sequence[Voice], speech: Vector, share: float) -> Iterator[Wish]:
    """Wish for the same share of each gender's and each sub-dialect's speech and, less, of the speakers."""
    for labels in ([voice.gender for voice in voices], [voice.dialect for voice in voices]):
        for label in sorted(set(filter(None, labels))):
            amounts = speech * [each == label for each in labels]
            if amounts.any():
                yield balancing.share_of(amounts, share)
    yield balancing.share_of(np.sign(speech), share, cost=0.1)
