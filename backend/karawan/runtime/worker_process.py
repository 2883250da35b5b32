"""The process that runs a server's jobs, where there is no Celery.

It stands apart and at a lower priority, so that no job keeps the interpreter from a request, and one
that runs out of memory leaves the site up. Its standard input names the queue of each new job, and
ends when the server does, even by `kill -9`.
"""

import gc
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from karawan.core import jobs, logs
from karawan.core.context import Context
from karawan.core.models import Queue
from karawan.core.settings import Settings
from karawan.runtime.startup import open_campaign
from karawan.runtime.workers import working

_RESTART_PAUSE_S = 1

logger = logging.getLogger(__name__)


@contextmanager
def supervised(context: Context) -> Iterator[None]:
    """Keep a worker process running for the length of the block."""
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    stopping = threading.Event()

    def tell(_job_id: int, queue: Queue) -> None:
        with suppress(BlockingIOError):  # The worker also looks for jobs by itself.
            os.write(writer, f"{queue}\n".encode())

    def keep_running() -> None:
        command, env = [sys.executable, "-P", "-m", __name__], os.environ | context.settings.as_variables()
        # In a group of its own, it is spared the terminal's Ctrl-C, and leaves when its input ends.
        while status := subprocess.call(command, stdin=reader, env=env, process_group=0):
            logger.error("The process that runs jobs ended with status %s", status)
            if stopping.wait(_RESTART_PAUSE_S):
                return

    jobs.dispatch_after_commit(context.sessions, tell)
    keeper = threading.Thread(target=keep_running, name="worker-process", daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        os.close(writer)
        keeper.join()
        os.close(reader)


def main() -> None:
    settings = Settings.load()
    logs.configure(settings.log_level)
    with open_campaign(settings) as context, working(context) as wake:
        gc.freeze()
        for line in sys.stdin:
            wake(Queue(line.strip()))


if __name__ == "__main__":
    os.nice(10)
    main()
    # An ordinary exit would wait for the thread pool of a job under way, which the next worker resumes.
    os._exit(0)
