"""Working through many files on a few threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_THREADS = 4


def mapped(work: Callable[[Item], Result], items: Iterable[Item], batch: int = 16) -> Iterator[Result]:
    """Yield the results in order.

    `Executor.map` would queue every item at once, each at about the cost of reading it. This hands them
    over in batches, and works only five batches ahead, so that memory stays bounded.
    """
    rest = iter(items)
    batches = iter(lambda: list(islice(rest, batch)), [])
    with ThreadPoolExecutor(_THREADS) as pool:
        futures = (pool.submit(list, map(work, each)) for each in batches)
        ahead = deque(islice(futures, _THREADS))
        while ahead:
            ahead.extend(islice(futures, 1))
            yield from ahead.popleft().result()
