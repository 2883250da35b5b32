from karawan.core.jobs import Run
from karawan.stats import cache, sources
from karawan.stats.semantics import measure


def summary(run: Run, source: str) -> None:
    with run.context.transaction() as session:
        cache.current(session, sources.from_key(source))


def semantics(run: Run, source: str) -> None:
    measure(run, sources.from_key(source))
