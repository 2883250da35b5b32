"""The campaign's state, as Prometheus gauges. They are the same from every web process."""

from prometheus_client import CollectorRegistry, Gauge
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from karawan.core import jobs
from karawan.core.database import now
from karawan.core.models import Job, JobState
from karawan.recordings.models import Tally


def campaign_registry(session: Session) -> CollectorRegistry:
    registry = CollectorRegistry()

    def gauge(name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(f"karawan_{name}", meaning, labels, registry=registry)

    recordings = gauge("recordings", "Recordings", "status")
    seconds = gauge("recorded_seconds", "Length of the recordings", "status")
    sums = select(Tally.status, func.sum(Tally.recordings), func.sum(Tally.duration_ms)).group_by(
        Tally.status
    )
    for status, count, duration_ms in session.execute(sums):
        recordings.labels(status).set(count)
        seconds.labels(status).set(duration_ms / 1000)

    unfinished = gauge("jobs", "Jobs that are queued, running or failed", "queue", "state")
    for (queue, state), count in jobs.unfinished_counts(session).items():
        unfinished.labels(queue, state).set(count)

    waited = gauge("job_wait_seconds", "How long the oldest queued job has been due", "queue")
    oldest = select(Job.queue, func.min(Job.due_at)).filter_by(state=JobState.QUEUED).group_by(Job.queue)
    for queue, due_at in session.execute(oldest):
        waited.labels(queue).set(max((now() - due_at).total_seconds(), 0))
    return registry
