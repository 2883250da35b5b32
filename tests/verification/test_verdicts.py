import pytest
from sqlalchemy import func, select

from karawan.accounts.models import AuditEntry
from karawan.prompts.models import PromptReport
from karawan.recordings.models import Recording
from karawan.verification.models import Verdict
from karawan.verification.verdicts import rejection_reasons
from tests.support.reviewing import claim, configure, ids, judge, undo

DISPUTES = "/api/reviews/disputes/claim"


@pytest.fixture
def recording(make):
    return make.recording(make.speaker(), text="عايز أروح البيت")


@pytest.fixture
def reviewer(client, make):
    return client(make.user("reviewer"))


@pytest.fixture
def lead(client, make):
    return client(make.user("lead"))


def count(session, model):
    return session.scalar(select(func.count()).select_from(model))


def test_a_refusal_names_the_broken_rule(reviewer, recording, session):
    for body, rule in [
        ({"decision": "reject"}, "at least one reason"),
        ({"decision": "reject", "reasons": ["unclear"]}, "no reason called unclear"),
        ({"decision": "reject", "reasons": ["unclear.echo", "unclear.noise"]}, "the group unclear"),
        ({"decision": "reject", "reasons": ["mismatch.minor", "mismatch.partial"]}, "the group mismatch"),
        ({"decision": "reject", "reasons": ["other"], "comment": " \u200f"}, "needs a comment"),
        ({"decision": "accept", "reasons": ["silence"]}, "Only a rejection"),
        ({"decision": "unsure", "transcript": "نعم"}, "Only an acceptance"),
        ({"decision": "accept", "transcript": " . "}, "at least one word"),
        ({"decision": "maybe"}, "decision"),
    ]:
        answer = reviewer.post(f"/api/recordings/{recording.id}/verdicts", json=body)
        assert (answer.status_code, rule in answer.json()["detail"]) == (422, True), body
    assert count(session, Verdict) == 0


def test_a_verdict_sent_twice_counts_once(reviewer, recording, context, session):
    configure(context, verdicts_needed=2)
    path = f"/api/recordings/{recording.id}/verdicts"
    first, second = (reviewer.post(path, json={"decision": "accept"}).json() for _ in range(2))
    assert first == second
    assert (first["status"], count(session, Verdict)) == ("pending", 1)


def test_a_change_of_mind_replaces_the_verdict_and_keeps_its_row(reviewer, recording, session):
    judge(reviewer, recording, "reject", "silence")
    assert judge(reviewer, recording, "reject", "dialect")["status"] == "rejected"
    assert rejection_reasons(session, [recording.id]) == {recording.id: ["dialect"]}
    assert count(session, Verdict) == 2


def test_an_undo_hands_the_recording_back_to_its_reviewer_alone(reviewer, lead, recording, session):
    receipt = judge(reviewer, recording, "reject", "silence")
    assert lead.post(f"/api/verdicts/{receipt['verdict_id']}/undo").status_code == 404
    assert undo(reviewer, receipt)["status"] == "pending"
    assert rejection_reasons(session, [recording.id]) == {}
    assert (claim(lead), claim(reviewer)) == ([], ids(recording))

    judge(reviewer, recording)
    assert undo(reviewer, receipt)["status"] == "accepted"


def test_a_correction_becomes_the_transcript_until_it_is_undone(reviewer, lead, recording, context, session):
    configure(context, second_review_percent=100)
    receipt = judge(reviewer, recording, transcript="عاوِز  أروح البيت")
    assert session.scalar(select(Recording.transcript)) == "عاوز أروح البيت"
    assert lead.post("/api/reviews/claim").json()["recordings"][0]["text"] == "عاوز أروح البيت"
    undo(reviewer, receipt)
    assert session.scalar(select(Recording.transcript)) == "عايز أروح البيت"


def test_nobody_verifies_their_own_speech(client, make):
    speaker = make.speaker(role="lead")
    recording, own = make.recording(speaker), client(speaker.user)
    assert claim(own) == []
    assert (
        own.post(f"/api/recordings/{recording.id}/verdicts", json={"decision": "accept"}).status_code == 403
    )
    judge(client(make.user("reviewer")), recording, "unsure")
    assert claim(own, DISPUTES) == []


def test_an_unsure_verdict_goes_to_the_lead(reviewer, lead, recording, session):
    assert judge(reviewer, recording, "unsure", comment="لهجة؟")["status"] == "disputed"
    assert claim(lead) == []
    (disputed,) = lead.post(DISPUTES).json()["recordings"]
    assert disputed["verdicts"] == [{"decision": "unsure", "reasons": [], "comment": "لهجة؟"}]

    receipt = judge(lead, recording)
    assert (receipt["status"], claim(lead, DISPUTES)) == ("accepted", [])
    assert session.scalar(select(AuditEntry.action)) == "Ruled on a recording"
    assert undo(lead, receipt)["status"] == "disputed"


def test_a_lead_who_is_one_side_of_a_dispute_settles_it_only_on_purpose(reviewer, lead, recording, session):
    judge(reviewer, recording, "reject", "unclear.noise")
    assert judge(lead, recording, "reject", "dialect")["status"] == "rejected"
    assert judge(lead, recording)["status"] == "disputed"
    assert judge(lead, recording)["status"] == "disputed"
    assert judge(lead, recording, ruling=True)["status"] == "accepted"
    assert rejection_reasons(session, [recording.id]) == {}


def test_a_reviewer_cannot_rule(reviewer, recording):
    body = {"decision": "accept", "ruling": True}
    assert reviewer.post(f"/api/recordings/{recording.id}/verdicts", json=body).status_code == 403


def test_a_prompt_is_reported_apart_from_the_verdict(reviewer, make, session):
    recording = make.recording(make.speaker(), prompt=make.prompt())
    reviewer.post(f"/api/recordings/{recording.id}/prompt-reports", json={"reason": "mistake"})
    assert session.scalar(select(PromptReport.prompt_id)) == recording.prompt_id
    assert claim(reviewer) == ids(recording)
