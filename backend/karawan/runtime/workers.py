"""Workers inside the process itself, for a campaign that runs without Celery."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from sqlalchemy.exc import OperationalError

from karawan.core import jobs
from karawan.core.context import Context
from karawan.core.models import Job, Queue
from karawan.runtime import housekeeping
from karawan.runtime.execution import execute, unattended

_POLL_S = 1.0

logger = logging.getLogger(__name__)


@contextmanager
def working(context: Context) -> Iterator[Callable[[Queue], None]]:
    """Run every queue's jobs, each queue on its own thread, for the length of the block.

    The block gets a function that wakes a queue's thread, for news of another process's job. A job
    still running at the end is abandoned with the process, and the next worker resumes it.
    """
    stopping = threading.Event()
    wake = {queue: threading.Event() for queue in Queue}
    jobs.dispatch_after_commit(context.sessions, lambda _job_id, queue: wake[queue].set())

    def work(queue: Queue) -> None:
        while not stopping.is_set():
            wake[queue].clear()
            try:
                due = unattended(context, [queue], limit=20)
                for job_id, _queue in due:
                    if not stopping.is_set():
                        execute(context, job_id)
            except Exception:
                due = []
                if not stopping.is_set():
                    logger.exception("The %s worker could not reach its jobs", queue)
            if not due:
                wake[queue].wait(_POLL_S)

    def tidy() -> None:
        while not stopping.wait(housekeeping.EVERY_S):
            with suppress(OperationalError):  # The next round makes up for it.
                housekeeping.tidy(context)

    threading.Thread(target=tidy, name="housekeeping", daemon=True).start()
    for queue in Queue:
        threading.Thread(target=work, args=[queue], name=f"{queue}-worker", daemon=True).start()
    try:
        yield lambda queue: wake[queue].set()
    finally:
        stopping.set()


def wait_for(
    context: Context, job_id: int, watch: Callable[[Sequence[Job]], None], *, here: bool
) -> Sequence[Job]:
    """Return a job and those that it caused once all have ended, showing `watch` their progress.

    With `here`, this process runs those that no other worker has taken.
    """
    worker: threading.Thread | None = None
    while True:
        with context.transaction() as session:
            family = jobs.family(session, job_id)
        watch(family)
        waiting = [job.id for job in family if job.is_open]
        if not waiting:
            return family
        if here and not (worker and worker.is_alive()):
            worker = threading.Thread(target=execute, args=[context, waiting[0]], daemon=True)
            worker.start()
        time.sleep(0.1)
