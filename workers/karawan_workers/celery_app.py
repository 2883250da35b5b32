"""The Celery application: `celery -A karawan_workers.celery_app worker`, and `beat` for the sweep."""

from contextlib import ExitStack
from functools import cache

from karawan.core.context import Context
from karawan.core.models import Queue
from karawan.core.settings import Settings
from karawan.errors import Invalid
from karawan.runtime import broker
from karawan.runtime.execution import execute, unattended
from karawan.runtime.startup import open_campaign

_SWEEP_TASK = "karawan.sweep"
_SWEEP_EVERY_S = 15
_SWEEP_LIMIT = 200

settings = Settings.load()
if settings.redis_url is None:
    raise Invalid("Celery needs KARAWAN_REDIS_URL.")

app = broker.connect(settings.redis_url)
app.conf.beat_schedule = {
    "sweep": {"task": _SWEEP_TASK, "schedule": _SWEEP_EVERY_S, "options": {"expires": _SWEEP_EVERY_S}}
}
_until_exit = ExitStack()


@cache
def _context() -> Context:
    # Opened at the first task, because a connection must not cross the pool's fork.
    return _until_exit.enter_context(open_campaign(settings))


def run(job_id: int) -> None:
    execute(_context(), job_id)


def sweep() -> None:
    """Send again what Redis lost, what a killed worker left, and what is due for another attempt."""
    send = broker.sender(app)
    for queue in Queue:
        for job_id, _queue in unattended(_context(), [queue], _SWEEP_LIMIT):
            send(job_id, queue)


app.task(run, name=broker.RUN_TASK)
app.task(sweep, name=_SWEEP_TASK)
