"""Heavy analyses, kept in the database with the fingerprint of what they describe.

A page takes the `latest` result and says if it is out of date. Files and commands take the `current` one.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session, joinedload

from karawan.core import jobs
from karawan.core.database import now, take_turn
from karawan.core.models import Job, Queue
from karawan.stats import sources
from karawan.stats.models import Analysis, Kind
from karawan.stats.sources import Source
from karawan.stats.summary import Summary, summarise

# A corpus of this size is summarised faster than a chart is drawn, so its pages are always current.
SMALL = 2_000
# A busy campaign changes every second. Without this rest, an open page would keep a worker busy.
REST = timedelta(minutes=5)

_LOCK = "statistics"
_SUMMARY = TypeAdapter(Summary)

Result = TypeVar("Result")


@dataclass(frozen=True)
class Cached(Generic[Result]):
    result: Result | None = None
    computed_at: datetime | None = None
    is_current: bool = False
    job: Job | None = None

    @property
    def is_updating(self) -> bool:
        return self.job is not None and self.job.is_open


def latest(session: Session, source: Source) -> Cached[Summary]:
    """Return the last summary without waiting. If it is out of date, see that a job brings a new one."""
    cached = read(session, source, Kind.SUMMARY, source.fingerprint(session), _SUMMARY)
    if cached.is_current or cached.is_updating:
        return cached
    if not sources.has_more_than(session, source, SMALL):
        return Cached(_refresh(session, source), now(), is_current=True)
    if cached.job and cached.job.finished_at and now() - cached.job.finished_at < REST:
        return cached
    return Cached(cached.result, cached.computed_at, job=request(session, source, Kind.SUMMARY))


def current(session: Session, source: Source) -> Summary:
    cached = read(session, source, Kind.SUMMARY, source.fingerprint(session), _SUMMARY)
    return cached.result if cached.result and cached.is_current else _refresh(session, source)


def _refresh(session: Session, source: Source) -> Summary:
    analysis_id = claim(session, source, Kind.SUMMARY).id
    # Taken first, so that a change during the pass makes the result look old, and never new.
    fingerprint = source.fingerprint(session)
    summary = summarise(session, source)
    store(session, analysis_id, fingerprint, _SUMMARY.dump_python(summary))
    return summary


def request(session: Session, source: Source, kind: Kind) -> Job:
    """Return the job that will work an analysis out afresh, queueing one unless it is on its way."""
    analysis = claim(session, source, kind, lock=True)
    if not (analysis.job and analysis.job.is_open):
        queue = Queue.GPU if kind is Kind.SEMANTICS else Queue.DEFAULT
        analysis.job = jobs.enqueue(session, f"stats.{kind}", queue, source=source.key)
    assert analysis.job
    return analysis.job


def forget(session: Session) -> None:
    """Drop every analysis, and so all that they hold of a speaker who withdraws.

    An analysis under way has read the speaker already. It stores into the row that it claimed, which
    is gone, and no new row can be claimed until the withdrawal has committed.
    """
    take_turn(session, _LOCK)
    session.execute(delete(Analysis))


def read(
    session: Session, source: Source, kind: Kind, fingerprint: str, shape: TypeAdapter[Result]
) -> Cached[Result]:
    analysis = _find(session, source, kind)
    if analysis is None:
        return Cached()
    result = None if analysis.result is None else shape.validate_python(analysis.result)
    computed_at = analysis.computed_at and analysis.computed_at.astimezone(UTC)
    return Cached(result, computed_at, analysis.fingerprint == fingerprint, analysis.job)


def claim(session: Session, source: Source, kind: Kind, *, lock: bool = False) -> Analysis:
    """Return the row for a result. Call this before reading the corpus: `forget` says why."""
    if analysis := _find(session, source, kind, lock=lock):
        return analysis
    take_turn(session, _LOCK)
    analysis = _find(session, source, kind, lock=lock) or Analysis(source=source.key, kind=kind)
    session.add(analysis)
    session.flush()
    return analysis


def store(session: Session, analysis_id: int, fingerprint: str, result: dict[str, Any]) -> None:
    fresh = {"result": result, "fingerprint": fingerprint, "computed_at": now()}
    session.execute(update(Analysis).where(Analysis.id == analysis_id).values(fresh))


def _find(session: Session, source: Source, kind: Kind, *, lock: bool = False) -> Analysis | None:
    query = select(Analysis).filter_by(source=source.key, kind=kind).execution_options(populate_existing=True)
    return session.scalar(query.with_for_update() if lock else query.options(joinedload(Analysis.job)))
