import pytest

from karawan.releases import versions
from karawan.releases.labels import Labels
from karawan.stats import cache
from karawan.stats.report import Report
from karawan.stats.sources import Live


@pytest.fixture
def tables(context):
    """Return a function that gives the rows of each of a source's current tables, by name."""

    def read(source=None):
        source = source or Live()
        with context.transaction() as session:
            report = Report(session, source, cache.current(session, source), Labels.load(session))
            return {each.name: [list(row) for row in each.table.rows] for each in report.exhibits()}

    return read


@pytest.fixture
def publish(context, run_jobs):
    def build(version="1.0"):
        with context.transaction() as session:
            versions.create(session, None, version, evaluate=False)
        run_jobs()
        with context.transaction() as session:
            return versions.published(session, version)

    return build
