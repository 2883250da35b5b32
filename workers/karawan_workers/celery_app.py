"""The Celery application: `celery -A karawan_workers.celery_app worker`, and `beat` for the sweep."""

from contextlib import ExitStack
from functools import cache

from celery.signals import setup_logging

from karawan.core import logs
from karawan.core.context import Context
from karawan.core.models import Queue
from karawan.core.settings import Settings
from karawan.errors import Invalid
from karawan.runtime import broker, housekeeping
from karawan.runtime.execution import execute, unattended
from karawan.runtime.startup import open_campaign

_SWEEP_EVERY_S = 5
_SWEEP_LIMIT = 500

settings = Settings.load()
if settings.redis_url is None:
    raise Invalid("Celery needs KARAWAN_REDIS_URL.")

app = broker.connect(settings.redis_url)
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
        # While messages wait, most unattended jobs are just in line, and sending them would pile up copies.
        if not broker.backlog(app, queue):
            for job_id, _queue in unattended(_context(), [queue], _SWEEP_LIMIT):
                send(job_id, queue)


def tidy() -> None:
    housekeeping.tidy(_context())


app.task(run, name=broker.RUN_TASK)
for chore, seconds in [(sweep, _SWEEP_EVERY_S), (tidy, housekeeping.EVERY_S)]:
    task = app.task(chore, name=f"karawan.{chore.__name__}")
    # The audio queue's jobs are all short, so a chore never waits behind a release.
    app.add_periodic_task(seconds, task.s(), queue=Queue.AUDIO.value, expires=seconds)
setup_logging.connect(lambda **_: logs.configure(settings.log_level), weak=False)
