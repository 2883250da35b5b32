import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select, update

from karawan.recordings.models import Recording, Status
from karawan.verification.models import Lease, Verdict
from karawan.verification.queue import FIRST_TAKES
from tests.support.reviewing import claim, configure, ids, judge, undo, work_through


@pytest.fixture
def pair(client, make):
    return client(make.user("reviewer")), client(make.user("reviewer"))


def waiting(make, speaker, count):
    return ids(*(make.recording(speaker, seconds=0.1) for _ in range(count)))


def known(make, dialect, seconds):
    """Make a speaker who is new no longer, with recordings of this length accepted."""
    speaker = make.speaker(dialect)
    for _ in range(FIRST_TAKES):
        make.recording(speaker, accepted=True, seconds=seconds)
    return speaker


def test_first_takes_come_first_then_the_least_verified_dialect_and_speaker(client, make):
    najdi = waiting(make, known(make, "SA-najdi", 4), 1)
    busy_hijazi = waiting(make, known(make, "SA-hijazi", 2), 1)
    quiet_hijazi = waiting(make, known(make, "SA-hijazi", 1), 1)
    new_najdi = waiting(make, make.speaker("SA-najdi"), FIRST_TAKES + 1)
    waiting(make, make.speaker("EG"), 1)
    expected = new_najdi[:-1] + quiet_hijazi + busy_hijazi + new_najdi[-1:] + najdi

    reviewer = client(make.user("reviewer", "SA"))
    assert claim(reviewer, count=20) == expected
    assert work_through(reviewer) == expected


def test_an_admin_reviews_every_country_and_nobody_a_deleted_recording(client, make, context):
    kept = waiting(make, make.speaker("EG"), 1) + waiting(make, make.speaker("YE"), 1)
    (deleted,) = waiting(make, make.speaker("EG"), 1)
    with context.transaction() as session:
        session.execute(update(Recording).filter_by(id=deleted).values(deleted_at=func.now()))
    assert sorted(work_through(client(make.user("admin")))) == sorted(kept)


def test_a_lease_keeps_others_off_until_it_lapses(pair, make, context):
    first, second = pair
    held = waiting(make, make.speaker(), 1)
    assert (claim(first), claim(second), claim(first)) == (held, [], held)

    def lapse():
        with context.transaction() as session:
            session.execute(update(Lease).values(expires_at=func.now()))

    lapse()
    assert first.post("/api/reviews/claim", json={"holding": held}).json() == {"recordings": [], "lost": []}
    assert claim(second) == []
    lapse()
    assert claim(second) == held
    assert first.post("/api/reviews/claim", json={"holding": held}).json() == {"recordings": [], "lost": held}

    first.post("/api/reviews/release", json={"holding": held})
    assert claim(first) == []
    second.post("/api/reviews/release", json={"holding": held})
    assert claim(first) == held


def test_the_number_of_verdicts_is_a_setting(pair, make, context, session):
    configure(context, verdicts_needed=2, second_review_percent=100)
    recordings = waiting(make, make.speaker(), 5)
    assert work_through(pair[0]) == recordings
    assert set(session.scalars(select(Recording.status))) == {Status.PENDING}
    assert work_through(pair[1]) == recordings
    assert set(session.scalars(select(Recording.status))) == {Status.ACCEPTED}
    assert claim(pair[0]) == []


def test_a_tenth_gets_a_second_review_from_someone_else(pair, make):
    made = [make.recording(speaker, seconds=0.1) for speaker in [make.speaker()] * 60]
    assert len(work_through(pair[0])) == 60
    assert sorted(work_through(pair[1])) == sorted(str(r.id) for r in made if r.id.int % 100 < 10)


def test_a_second_review_is_blind_and_a_disagreement_is_disputed(pair, make, context):
    configure(context, second_review_percent=100)
    first, second = pair
    recording = make.recording(make.speaker())
    fresh = first.post("/api/reviews/claim").json()
    assert judge(first, recording, "reject", "silence")["status"] == "rejected"
    assert second.post("/api/reviews/claim").json() == fresh

    receipt = judge(second, recording)
    assert (receipt["status"], claim(second)) == ("disputed", [])
    assert (undo(second, receipt)["status"], claim(second)) == ("rejected", ids(recording))


@pytest.mark.parametrize(("needed", "second_percent", "each"), [(1, 0, 1), (1, 100, 2), (3, 0, 3)])
def test_eight_reviewers_at_once_never_lose_or_double_a_verdict(
    client, make, context, session, needed, second_percent, each
):
    configure(context, verdicts_needed=needed, second_review_percent=second_percent)
    recordings = [key for _ in range(4) for key in waiting(make, make.speaker(), 12)]
    team = {user.id: client(user) for user in (make.user("reviewer") for _ in range(8))}

    def review(reviewer_id):
        rng, done = random.Random(reviewer_id), []
        while hand := claim(team[reviewer_id], count=rng.randint(1, 3)):
            for key in hand:
                with ThreadPoolExecutor(2) as twice:
                    first, repeat = twice.map(judge, [team[reviewer_id]] * 2, [key] * 2)
                assert first["verdict_id"] == repeat["verdict_id"]
                done.append((reviewer_id, key))
        return done

    with ThreadPoolExecutor(8) as pool:
        given = [verdict for done in pool.map(review, team) for verdict in done]
    # A reviewer stops when all that is left is leased, though they may be needed for it afterwards.
    given += [verdict for reviewer_id in team for verdict in review(reviewer_id)]

    stored = session.execute(select(Verdict.reviewer_id, Verdict.recording_id))
    assert sorted(given) == sorted((reviewer_id, str(key)) for reviewer_id, key in stored)
    assert Counter(key for _reviewer, key in given) == dict.fromkeys(recordings, each)
    assert set(session.scalars(select(Recording.status))) == {Status.ACCEPTED}
    assert session.scalar(select(func.count()).select_from(Lease)) == 0
