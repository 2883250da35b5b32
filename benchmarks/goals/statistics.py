"""Working the statistics out afresh, which a job does after the corpus changes.

It reads every recording, so it cannot be flat as the pages are. The goal is that a recording costs no
more than 1.5 times as much at ten times the paper's scale. Each figure is the median of three passes.
"""

from collections.abc import Iterator

from benchmarks.filling import RECORDINGS, fill
from benchmarks.harness import Result, median_seconds, scratch_campaign
from karawan.stats.sources import Live
from karawan.stats.summary import summarise


def run(scale: float = 1) -> Iterator[Result]:
    small, large = _seconds(scale), _seconds(10 * scale)
    yield Result(
        "Summarise the corpus, per recording",
        goal=1 / 1.5,
        ratio=10 * small / large,
        ours=f"{large:.2f} s for {10 * scale * RECORDINGS:,.0f} recordings",
        peer=f"itself, {small:.2f} s for {scale * RECORDINGS:,.0f}",
    )


def _seconds(scale: float) -> float:
    with scratch_campaign() as (context, _command):
        fill(context, scale)
        with context.transaction() as session:
            return median_seconds(lambda: summarise(session, Live()), repeats=3, warm_up=0)
