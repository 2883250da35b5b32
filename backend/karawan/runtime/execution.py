"""Running one job, the same way under `serve`, a command or Celery.

A worker holds a PostgreSQL advisory lock on a job while it runs it. The lock goes when the worker
does, so a running job whose lock is free was interrupted, and anyone may take it up at once.
"""

import logging
import pkgutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from sqlalchemy import Row, column, func, select, table, text, update
from sqlalchemy.exc import OperationalError

from karawan.core import logs
from karawan.core.context import Context
from karawan.core.database import now
from karawan.core.jobs import Run
from karawan.core.models import Job, JobState, Queue
from karawan.errors import N_, UserError

MAX_ATTEMPTS = 4

logger = logging.getLogger(__name__)

# Written out, so that a prepared statement's plan knows how rare these states are.
_IS_DUE = text("job.state IN ('queued', 'running') AND job.due_at <= now()")
_LOCK_SPACE = 1
_OUTAGE_PAUSE = timedelta(seconds=10)
_LONGEST_OUTAGE = timedelta(days=1)
_locks = table("pg_locks", column("locktype"), column("classid"), column("objid"), column("database"))
_databases = table("pg_database", column("oid"), column("datname"))


def unattended(context: Context, queues: Sequence[Queue], limit: int) -> Sequence[Row[int, Queue]]:
    """Return the id and queue of the oldest jobs that are due and that no live worker holds."""
    held = (
        select(_locks.c.objid.cast(Job.id.type))
        .join(_databases, _databases.c.oid == _locks.c.database)
        .where(_databases.c.datname == func.current_database())
        .where(_locks.c.locktype == "advisory", _locks.c.classid == _LOCK_SPACE)
    )
    query = select(Job.id, Job.queue).where(_IS_DUE, Job.queue.in_(queues), Job.id.not_in(held))
    with context.transaction() as session:
        return session.execute(query.order_by(Job.id).limit(limit)).all()


def execute(context: Context, job_id: int) -> None:
    """Make one attempt at a job, unless it is finished, not due, or in another worker's hands."""
    with _holding(context, job_id) as held:
        if not held:
            return
        begin = update(Job).where(Job.id == job_id, _IS_DUE)
        with context.transaction() as session:
            job = session.scalar(
                begin.values(state=JobState.RUNNING, attempts=Job.attempts + 1).returning(Job)
            )
        if job is not None:
            outcome = _attempt(context, job)
            with context.transaction() as session:
                session.execute(update(Job).where(Job.id == job_id).values(outcome))


def _attempt(context: Context, job: Job) -> dict[str, Any]:
    if job.attempts > MAX_ATTEMPTS:
        return _ended(JobState.FAILED, N_("The job's process died on every attempt."))
    feature, function = job.kind.split(".")
    try:
        pkgutil.resolve_name(f"karawan.{feature}.jobs:{function}")(Run(context, job.id), **job.arguments)
    except UserError as error:
        return _ended(JobState.FAILED, str(error))
    except Exception as error:
        logger.exception("Job %s (%s) failed on attempt %s", job.id, job.kind, job.attempts)
        cause = logs.describe(error)
        if job.queue is Queue.AUDIO and _is_outage(error) and now() - job.created_at < _LONGEST_OUTAGE:
            # Thousands of takes can arrive during one outage, and none should need a person afterwards.
            return {"state": JobState.QUEUED, "error": cause, "attempts": 0, "due_at": now() + _OUTAGE_PAUSE}
        if job.attempts == MAX_ATTEMPTS:
            return _ended(JobState.FAILED, cause)
        pause = timedelta(seconds=3 ** (job.attempts - 1))
        return {"state": JobState.QUEUED, "error": cause, "due_at": now() + pause}
    return _ended(JobState.DONE, None)


def _is_outage(error: Exception) -> bool:
    return isinstance(error, OperationalError | OSError) and not isinstance(error, FileNotFoundError)


def _ended(state: JobState, error: str | None) -> dict[str, Any]:
    return {"state": state, "error": error, "finished_at": now()}


@contextmanager
def _holding(context: Context, job_id: int) -> Iterator[bool]:
    key = _LOCK_SPACE << 32 | job_id
    with context.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        held = bool(connection.scalar(select(func.pg_try_advisory_lock(key))))
        try:
            yield held
        finally:
            if held:
                connection.execute(select(func.pg_advisory_unlock(key)))
