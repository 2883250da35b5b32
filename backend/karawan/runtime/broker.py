"""Celery on Redis, which carries nothing but the ids of jobs."""

import logging

from celery import Celery
from kombu.exceptions import OperationalError
from redis import RedisError

from karawan.core.jobs import Dispatch
from karawan.core.models import Queue

RUN_TASK = "karawan.run"

logger = logging.getLogger(__name__)


def connect(redis_url: str) -> Celery:
    app = Celery("karawan", broker=redis_url, set_as_current=False)
    app.conf.update(
        task_default_queue=Queue.DEFAULT.value,
        task_ignore_result=True,
        worker_prefetch_multiplier=1,
        # A request must not hang on a Redis that is down. The sweep sends the job later.
        task_publish_retry=False,
        broker_transport_options={"socket_timeout": 2, "socket_connect_timeout": 2, "max_retries": 0},
    )
    return app


def backlog(app: Celery, queue: Queue) -> int:
    """Return how many messages wait in Redis. Raises ConnectionError where Redis is down."""
    try:
        with app.connection_for_read() as connection:
            return int(connection.default_channel.queue_declare(queue.value).message_count)
    except (OperationalError, RedisError) as error:
        raise ConnectionError(f"Redis cannot be reached: {error}") from error


def served_queues(app: Celery) -> set[str]:
    """Ask the workers which queues they take jobs from."""
    answers = app.control.inspect(timeout=3).active_queues() or {}
    return {queue["name"] for queues in answers.values() for queue in queues}


def sender(app: Celery) -> Dispatch:
    def send(job_id: int, queue: Queue) -> None:
        try:
            app.send_task(RUN_TASK, args=[job_id], queue=queue.value)
        except (OperationalError, RedisError) as error:
            logger.warning("Job %s waits for the next sweep: %s", job_id, error)

    return send
