"""Working through many files on a few threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_THREADS, _BATCH = 4, 16


def mapped(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield the results in order.

    `Executor.map` would queue every item at once, each at about the cost of reading it. This hands them
    over in batches, and works only a little ahead, so that memory stays bounded.
    """
    rest = iter(items)
    batches = iter(lambda: list(islice(rest, _BATCH)), [])
    with ThreadPoolExecutor(_THREADS) as pool:
        futures = (pool.submit(list, map(work, batch)) for batch in batches)
        ahead = deque(islice(futures, _THREADS))
        while ahead:
            ahead.extend(islice(futures, 1))
            yield from ahead.popleft().result()
