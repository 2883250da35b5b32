import sys
import threading
from types import SimpleNamespace

import pytest
from sqlalchemy import func, select, update

from karawan.core import jobs
from karawan.core.models import Job, JobState, Queue
from karawan.errors import Invalid
from karawan.runtime.execution import MAX_ATTEMPTS, execute, unattended
from karawan.runtime.workers import wait_for, working
from tests.support.processes import eventually


@pytest.fixture
def add(context, monkeypatch):
    """Return a function that queues a job whose work is the function given."""
    handlers = SimpleNamespace()
    monkeypatch.setitem(sys.modules, "karawan.trial.jobs", handlers)

    def add_job(handler, queue=Queue.DEFAULT, parent=None):
        setattr(handlers, handler.__name__, handler)
        with context.transaction() as session:
            return jobs.enqueue(session, f"trial.{handler.__name__}", queue, parent=parent).id

    return add_job


def attempt_now(context, job_id):
    with context.transaction() as session:
        session.execute(update(Job).values(due_at=func.now()))
    execute(context, job_id)
    with context.transaction() as session:
        return session.get(Job, job_id)


def test_a_job_is_sent_only_once_its_transaction_commits(context):
    sent = []
    jobs.dispatch_after_commit(context.sessions, lambda job_id, _queue: sent.append(job_id))
    with context.sessions() as session:
        jobs.enqueue(session, "trial.abandoned")
    with context.transaction() as session:
        job = jobs.enqueue(session, "trial.kept")
        assert sent == []
    assert sent == [job.id]


def test_a_job_in_one_workers_hands_is_left_alone_by_others(context, add):
    started, release, calls = threading.Event(), threading.Event(), []

    def slow(_run):
        calls.append(1)
        started.set()
        release.wait(30)

    job_id = add(slow)
    first = threading.Thread(target=execute, args=[context, job_id])
    first.start()
    started.wait(30)
    assert unattended(context, list(Queue), 10) == []
    execute(context, job_id)
    release.set()
    first.join()
    assert attempt_now(context, job_id).state is JobState.DONE
    assert calls == [1]


def test_a_job_that_always_crashes_stops_and_is_shown(context, add, client, make):
    def crash(_run):
        raise RuntimeError("it broke\nDETAIL: a row's contents")

    job_id = add(crash)
    states = [attempt_now(context, job_id).state for _ in range(MAX_ATTEMPTS)]
    assert states == [JobState.QUEUED] * (MAX_ATTEMPTS - 1) + [JobState.FAILED]

    admin = client(make.user("admin"))
    page = admin.get("/admin/jobs").text
    assert "RuntimeError: it broke" in page
    assert "DETAIL" not in page
    assert 'karawan_jobs{queue="default",state="failed"} 1.0' in admin.get("/metrics").text
    admin.post(f"/jobs/{job_id}/retry")
    assert attempt_now(context, job_id).attempts == 1


def test_a_job_that_always_kills_its_process_stops(context, add):
    def die(_run):
        raise SystemExit

    job_id = add(die)
    for _ in range(MAX_ATTEMPTS):
        with pytest.raises(SystemExit):
            execute(context, job_id)
        assert [row.id for row in unattended(context, list(Queue), 10)] == [job_id]
    assert attempt_now(context, job_id).state is JobState.FAILED


def test_a_refusal_is_not_tried_again(context, add):
    def refuse(_run):
        raise Invalid("No %(thing)s.", thing="model")

    job = attempt_now(context, add(refuse))
    assert (job.state, job.error) == (JobState.FAILED, "No model.")


def test_audio_jobs_wait_an_outage_out(context, add):
    def store(_run):
        raise OSError("No space left on device")

    job_id = add(store, Queue.AUDIO)
    assert {attempt_now(context, job_id).state for _ in range(2 * MAX_ATTEMPTS)} == {JobState.QUEUED}


def test_a_command_waits_for_the_jobs_that_its_job_causes(context, add):
    def child(run):
        run.report(3, 3)

    def parent(run):
        add(child, Queue.GPU, run)

    family = wait_for(context, add(parent), lambda _family: None, here=True)
    assert [(job.kind, job.state, job.done) for job in family] == [
        ("trial.parent", JobState.DONE, 0),
        ("trial.child", JobState.DONE, 3),
    ]


def test_a_long_evaluation_holds_up_no_audio_job(context, add, session):
    release = threading.Event()

    def evaluate(_run):
        release.wait(60)

    def derive(_run):
        pass

    def done():
        return session.scalars(select(Job.kind).filter_by(state=JobState.DONE)).all()

    with working(context):
        add(evaluate, Queue.GPU)
        add(derive, Queue.AUDIO)
        assert eventually(done) == ["trial.derive"]
        release.set()
        eventually(lambda: len(done()) == 2)
