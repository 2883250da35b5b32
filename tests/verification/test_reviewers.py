from datetime import timedelta

import pytest
from sqlalchemy import delete, select, update

from karawan.accounts.models import User
from karawan.recordings.models import Recording, Status
from karawan.verification import ledger, reviewers
from karawan.verification.models import Decision, Lease, ReviewerTotals
from karawan.verification.status import outcome_of
from tests.support.reviewing import claim, judge, undo

ACCEPT, REJECT, _ = Decision


def test_volume_acceptance_and_haste_count_standing_verdicts(client, make, context, session):
    user, speaker = make.user("lead"), make.speaker()
    lead = client(user)
    judge(lead, make.recording(speaker, seconds=2), heard_ms=2000)
    judge(lead, make.recording(speaker, seconds=2), "reject", "silence", heard_ms=500)
    undo(lead, judge(lead, make.recording(speaker), heard_ms=0))
    lead.post(f"/team/speakers/{speaker.id}/rejections", data={"which": "undecided", "reasons": ["dialect"]})

    (work,) = reviewers.work(session, ["EG"], this_week=True)
    assert (work.reviewer.id, work.verdicts, work.accepted, work.hasty, work.heard_ms) == (
        user.id,
        2,
        1,
        1,
        2000,
    )
    assert reviewers.work(session, ["YE"]) == []
    assert "50%" in lead.get("/team/reviewers").text

    with context.transaction() as writer:
        writer.execute(update(ReviewerTotals).values(week=ReviewerTotals.week - 7))
    assert reviewers.work(session, ["EG"], this_week=True) == []


def test_a_script_is_timed_from_its_claim(client, make, context, session):
    reviewer, speaker = client(make.user("reviewer")), make.speaker()
    for waited in (0, 60):
        make.recording(speaker, seconds=25)
        (claimed,) = claim(reviewer)
        with context.transaction() as writer:
            writer.execute(update(Lease).values(claimed_at=Lease.claimed_at - timedelta(seconds=waited)))
        judge(reviewer, claimed)
    (work,) = reviewers.work(session, None)
    assert (work.verdicts, work.hasty) == (2, 1)


def test_haste_earns_no_place_on_the_leaderboard(client, make):
    hasty, careful, speaker = make.user("reviewer"), make.user("reviewer"), make.speaker()
    for user, heard_ms in [(hasty, 0), (hasty, 0), (careful, 1000)]:
        judge(client(user), make.recording(speaker), heard_ms=heard_ms)
    page = client(hasty).get("/review/leaderboard").text
    assert page.index(careful.name) < page.index(hasty.name)


def test_alpha_equals_the_figure_from_its_definition():
    pairs = [(ACCEPT, ACCEPT)] * 5 + [(REJECT, REJECT)] + [(ACCEPT, REJECT)] * 4
    # Of 20 values, 14 accept and 6 reject, and 4 pairs differ.
    expected = 1 - (20 - 1) * 4 / (14 * 6)
    assert reviewers.agreement([dict(enumerate(pair)) for pair in pairs]).alpha == pytest.approx(expected)
    assert reviewers.agreement([{1: ACCEPT, 2: ACCEPT}]) == reviewers.Agreement(1, None)


def test_agreement_compares_opinions_and_leaves_rulings_out(client, make, context, session):
    users, speaker = [make.user(role) for role in ("reviewer", "reviewer", "lead")], make.speaker()
    steady, twin, contrary = map(client, users)
    good, bad, contested = (make.recording(speaker) for _ in range(3))
    for caller in (steady, twin):
        judge(caller, good)
        judge(caller, bad, "reject", "silence")
    judge(steady, contested)
    judge(contrary, contested, "reject", "dialect")
    judge(contrary, contested, ruling=True)

    shared = reviewers.shared_opinions(session, ["EG"])
    assert reviewers.agreement(shared, users[1].id) == reviewers.Agreement(2, 1.0)
    assert reviewers.agreement(shared) == reviewers.Agreement(3, pytest.approx(1 - 5 / 9))
    assert "0.44" in contrary.get("/team/reviewers").text
    assert reviewers.shared_opinions(session, ["YE"]) == []


def test_verdicts_outlive_a_reviewer_who_withdraws(client, make, context, session):
    user, recording = make.user("reviewer"), make.recording(make.speaker())
    undo(client(user), judge(client(user), recording, "reject", "silence"))
    judge(client(user), recording)
    with context.transaction() as writer:
        writer.execute(delete(User).filter_by(id=user.id))
    assert outcome_of(ledger.histories(session, [recording.id])[recording.id]).status is Status.ACCEPTED
    assert session.scalar(select(Recording.status)) is Status.ACCEPTED
