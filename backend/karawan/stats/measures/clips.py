"""A recording, as the measures see it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


class Voice(NamedTuple):
    id: str
    country: str
    dialect: str
    gender: str | None = None
    age_group: str | None = None


class Sentence(NamedTuple):
    # In the `bulbul` scoring form, so that punctuation and spelling of the alef make no new words.
    text: str
    words: int
    variety: str
    subset: str
    domain: str | None = None


class Clip(NamedTuple):
    id: str
    # Zero for the moment between an upload and its processing.
    seconds: float
    voice: Voice
    sentence: Sentence


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)
