"""The job outbox: a job is a row, written in the transaction that causes it.

A job of kind `releases.build` is the function `build` in `karawan.releases.jobs`. It is called with
a `Run` and the job's arguments, opens its own transactions, and must be safe to run twice.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import event, func, insert, select, update
from sqlalchemy.orm import Session, sessionmaker

from karawan.core.context import Context
from karawan.core.database import now
from karawan.core.models import Job, JobState, Queue
from karawan.errors import Conflict

Dispatch = Callable[[int, Queue], None]

# A job that is set for later is not waiting for anything yet.
_HAS_COME_DUE = (Job.due_at <= func.now()) | Job.error.is_not(None)
_INSERT = insert(Job).returning(Job.id)


@dataclass(frozen=True)
class Run:
    """One attempt at a job."""

    context: Context
    job_id: int

    def report(self, done: int, total: int) -> None:
        with self.context.transaction() as session:
            session.execute(update(Job).where(Job.id == self.job_id).values(done=done, total=total))


def add(
    session: Session, kind: str, queue: Queue = Queue.DEFAULT, *, parent: Run | None = None, **arguments: Any
) -> int:
    """Add a job, and return its id. A command that waits for `parent` waits for this job too."""
    row = {"kind": kind, "queue": queue, "arguments": arguments, "parent_id": parent and parent.job_id}
    job_id = session.connection().scalars(_INSERT, row).one()
    _send_after_commit(session, job_id, queue)
    return job_id


def enqueue(session: Session, kind: str, queue: Queue = Queue.DEFAULT, **arguments: Any) -> Job:
    """Like `add`, for a caller that goes on to use the job's row."""
    return session.get_one(Job, add(session, kind, queue, **arguments))


def retry(session: Session, job: Job) -> None:
    if job.state is not JobState.FAILED:
        raise Conflict("Only a job that failed can be tried again.")
    job.state, job.attempts, job.error = JobState.QUEUED, 0, None
    job.due_at, job.finished_at = now(), None
    _send_after_commit(session, job.id, job.queue)


def family(session: Session, job_id: int) -> Sequence[Job]:
    """Return a job and all the jobs that it caused, oldest first."""
    tree = select(Job.id).where(Job.id == job_id).cte(recursive=True)
    tree = tree.union_all(select(Job.id).where(Job.parent_id == tree.c.id))
    return session.scalars(select(Job).join(tree, tree.c.id == Job.id).order_by(Job.id)).all()


def latest(session: Session, state: JobState, limit: int | None) -> Sequence[Job]:
    return session.scalars(
        select(Job).where(Job.state == state, _HAS_COME_DUE).order_by(Job.id.desc()).limit(limit)
    ).all()


def unfinished_counts(session: Session) -> dict[tuple[Queue, JobState], int]:
    """Count the jobs that are queued, running or failed."""
    states = [state for state in JobState if state is not JobState.DONE]
    rows = (
        select(Job.queue, Job.state, func.count())
        .where(Job.state.in_(states), _HAS_COME_DUE)
        .group_by(Job.queue, Job.state)
    )
    found = {(queue, state): count for queue, state, count in session.execute(rows)}
    return {(queue, state): found.get((queue, state), 0) for queue in Queue for state in states}


def dispatch_after_commit(sessions: sessionmaker[Session], dispatch: Dispatch) -> None:
    """Tell `dispatch` of each new job once its row is visible to the worker that will look for it."""

    @event.listens_for(sessions, "after_commit")
    def send(session: Session) -> None:
        if not session.in_nested_transaction():
            for job_id, queue in session.info.pop("unsent_jobs", ()):
                dispatch(job_id, queue)


def _send_after_commit(session: Session, job_id: int, queue: Queue) -> None:
    session.info.setdefault("unsent_jobs", []).append((job_id, queue))
