import threading

import pytest
from sqlalchemy import delete, func, select, update

from karawan.accounts.models import Speaker
from karawan.core.database import now
from karawan.core.models import Job
from karawan.prompts.models import Prompt
from karawan.recordings.models import Recording, Status
from karawan.stats import cache
from karawan.stats.models import Analysis, Kind
from karawan.stats.sources import Live


@pytest.fixture
def large(monkeypatch):
    """Treat every corpus as too large to summarise while a page waits."""
    monkeypatch.setattr(cache, "SMALL", 0)


@pytest.fixture
def latest(context):
    def look():
        with context.transaction() as session:
            return cache.latest(session, Live())

    return look


def recordings(cached):
    return cached.result.composition.totals.recordings


def test_a_small_corpus_is_always_current(make, latest):
    assert recordings(latest()) == 0
    make.recording(make.speaker())
    assert (recordings(latest()), latest().is_current, latest().job) == (1, True, None)


def test_a_large_corpus_is_summarised_by_one_job_which_then_rests(context, make, latest, run_jobs, large):
    speaker = make.speaker()
    make.recording(speaker)
    assert (latest().result, latest().is_updating) == (None, True)
    run_jobs()
    assert (recordings(latest()), latest().is_current) == (1, True)

    make.recording(speaker)
    assert (recordings(latest()), latest().is_current, latest().is_updating) == (1, False, False)
    with context.transaction() as session:
        assert session.scalar(select(func.count()).select_from(Job)) == 1
        session.execute(update(Job).values(finished_at=now() - cache.REST))
    assert (recordings(latest()), latest().is_current, latest().is_updating) == (1, False, True)
    run_jobs()
    assert (recordings(latest()), latest().is_current) == (2, True)


@pytest.mark.parametrize(
    ("statement", "matters"),
    [
        (update(Recording).values(transcript="غير ذلك"), True),
        (update(Recording).values(status=Status.ACCEPTED), True),
        (update(Recording).values(deleted_at=func.now()), True),
        (update(Recording).values(sample_count=1), True),
        (update(Prompt).values(domain_code="health"), True),
        (update(Speaker).values(gender="male"), True),
        (delete(Speaker), True),
        (update(Speaker).values(paused_at=func.now()), False),
    ],
)
def test_the_fingerprint_moves_with_what_the_statistics_read(context, make, session, statement, matters):
    make.recording(make.speaker(), prompt=make.prompt())
    before = Live().fingerprint(session)
    with context.transaction() as other:
        other.execute(statement)
        assert Live().fingerprint(session) == before
    assert (Live().fingerprint(session) != before) == matters


def test_a_transaction_counts_once_even_after_a_part_of_it_was_rolled_back(context, make, session):
    make.recording(make.speaker())
    before, change = int(Live().fingerprint(session)), update(Recording).values(sample_count=1)
    with context.transaction() as other:
        with other.begin_nested() as attempt:
            other.execute(change)
            attempt.rollback()
        other.execute(change)
        other.execute(change)
    assert int(Live().fingerprint(session)) == before + 1


def test_one_open_change_does_not_hold_up_another(context, make):
    one, other = make.recording(make.speaker()), make.recording(make.speaker())
    with context.transaction() as first, context.transaction() as second:
        second.execute(select(func.set_config("lock_timeout", "1s", True)))
        for session, recording in ((first, one), (second, other)):
            changed = session.execute(
                update(Recording).filter_by(id=recording.id).values(transcript="غير ذلك")
            )
            assert changed.rowcount == 1


def stored(context):
    with context.transaction() as session:
        return session.scalars(select(Analysis.result)).all()


def withdraw_everyone(session):
    cache.forget(session)
    session.execute(delete(Speaker))


def test_an_analysis_under_way_during_a_withdrawal_is_not_kept(context, make, monkeypatch, run_jobs):
    make.recording(make.speaker())
    summarise = cache.summarise

    def summarise_and_be_overtaken(session, source):
        summary = summarise(session, source)
        with context.transaction() as other:
            withdraw_everyone(other)
        return summary

    monkeypatch.setattr(cache, "summarise", summarise_and_be_overtaken)
    with context.transaction() as session:
        job = cache.request(session, Live(), Kind.SUMMARY)
    run_jobs()
    with context.transaction() as session:
        assert session.get(Job, job.id).state == "done"
    assert stored(context) == []


def test_an_analysis_that_starts_during_a_withdrawal_waits_for_it(context, make, latest):
    make.recording(make.speaker())
    reader = threading.Thread(target=latest)
    with context.transaction() as session:
        withdraw_everyone(session)
        reader.start()
        reader.join(0.5)
    reader.join()
    assert [result["composition"]["totals"]["speakers"] for result in stored(context)] == [0]
