"""Commands, jobs, pages and API calls at ten times the paper's scale, beside themselves at that scale.

Both campaigns go through the same life: imports, a release, two uploaded evaluations, statistics,
exports, a backup and its restore, a withdrawal and a second release. Each recording has a file of its
own, of a few samples, so that the work for each recording shows and the disk's bandwidth does not.

A command is run once, with the database already up, and its time includes start-up and its jobs. One
that must read the whole campaign is compared for each recording. A request is the median of nine answers
to one client on loopback, with the two servers asked in turn.

Tagging asks a server on loopback that answers at once. Semantic similarity needs KARAWAN_RUNNER_PYTHON,
and uses paraphrase-multilingual-MiniLM-L12-v2.
"""

import statistics
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from httpx2 import HTTPStatusError

from benchmarks import commands, filling, pages
from benchmarks.harness import Cost, Result, cost_of, median_seconds, scratch_campaign
from karawan.core.context import Context
from tests.support.processes import Command, Server, environment

GOAL = 1 / 1.5
SCALES = (1, 10)
_FACTOR = SCALES[1] / SCALES[0]
# The first warms up. The strictest rate limit allows no more.
_ROUNDS = 10

Campaigns = Sequence[tuple[Context, Command]]


def run() -> Iterator[Result]:
    with ExitStack() as stack:
        campaigns = [stack.enter_context(scratch_campaign()) for _ in SCALES]
        for (context, _karawan), scale in zip(campaigns, SCALES, strict=True):
            filling.fill(context, scale, own_files=True)
        yield from _commands(campaigns, commands.steps)
        yield from _requests(campaigns)
        yield from _commands(campaigns, commands.last_steps)


def _commands(
    campaigns: Campaigns, steps: Callable[[Context, Path], Iterator[tuple[str, commands.Step]]]
) -> Iterator[Result]:
    for pair in zip(*(steps(context, context.settings.data_dir) for context, _ in campaigns), strict=True):
        small, large = (_cost(context, step) for (context, _), (_, step) in zip(campaigns, pair, strict=True))
        name, step = pair[0]
        ratio = small.seconds / large.seconds * (_FACTOR if step.reads_all else 1)
        label = f"Growth of `{name}`" + ", for each recording" * step.reads_all
        yield Result(label, GOAL, ratio, str(large), f"itself, {small}")


def _cost(context: Context, step: commands.Step) -> Cost:
    settings = {"data_dir": context.settings.data_dir, **step.settings}
    return cost_of(Command(environment(**settings)), *step.arguments)


def _requests(campaigns: Campaigns) -> Iterator[Result]:
    with ExitStack() as stack:
        both, packing = [], []
        for context, karawan in campaigns:
            filling.settle(context)
            url, known = stack.enter_context(Server(karawan)).url, pages.known_values(context)
            packing.append(median_seconds(partial(pages.pack, url, known), 1, 0))
            both.append(pages.calls(stack, context, url, known))
        small, large = packing
        name = "Growth of packing the largest country for a researcher, for each recording"
        yield Result(name, GOAL, _FACTOR * small / large, f"{large:.1f} s", f"itself, {small:.1f} s")
        for name in both[0]:
            try:
                rounds = [[median_seconds(calls[name], 1, 0) for calls in both] for _ in range(_ROUNDS)]
            except HTTPStatusError as error:
                yield Result(f"Growth of {name}", GOAL, skipped=f"it answered {error.response.status_code}")
                continue
            small, large = (1000 * statistics.median(times) for times in zip(*rounds[1:], strict=True))
            yield Result(
                f"Growth of {name}", GOAL, small / large, f"{large:.1f} ms", f"itself, {small:.1f} ms"
            )
