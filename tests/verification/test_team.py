import pytest
from sqlalchemy import delete, func, select, update

from karawan.accounts.models import AuditEntry, Speaker, User
from karawan.recordings.models import Recording
from karawan.verification import roster
from karawan.verification.models import BulkRejection, Note, SpeakerTotals
from karawan.verification.verdicts import rejection_reasons
from tests.support.reviewing import claim, configure, ids, judge, undo


@pytest.fixture
def speaker(make):
    return make.speaker()


@pytest.fixture
def lead(client, make):
    return client(make.user("lead"))


def statuses(session, recordings):
    return [session.scalar(select(Recording.status).filter_by(id=each.id)) for each in recordings]


def test_a_lead_sees_minutes_rejection_rate_and_main_reasons(lead, make, speaker, session):
    other, _abroad = make.speaker(), make.speaker("YE")
    judge(lead, make.recording(speaker, seconds=6))
    judge(lead, make.recording(speaker), "reject", "unclear.echo")
    judge(lead, make.recording(speaker), "reject", "unclear.echo", "silence")
    judge(lead, make.recording(speaker), "reject", "unclear.echo")
    undo(lead, judge(lead, make.recording(speaker), "reject", "dialect"))

    (first, second), more = roster.members(session, make.user("lead"), roster.Order.REJECTED)
    assert (first.speaker.id, second.speaker.id, more) == (speaker.id, other.id, False)
    assert (first.totals.accepted_ms, first.rejected_percent, first.totals.pending) == (6000, 75, 1)
    assert first.main_reasons == [("unclear.echo", 3), ("silence", 1)]
    for path in ("/team", f"/team/speakers/{speaker.id}"):
        assert "75%" in lead.get(path).text
        assert "Echo · 3" in lead.get(path).text


def test_speakers_are_paged_and_searched(lead, make, monkeypatch):
    monkeypatch.setattr(roster, "PAGE_SIZE", 2)
    oldest, *_ = [make.speaker() for _ in range(3)]
    assert 'rel="next"' in lead.get("/team").text
    assert str(oldest.id) not in lead.get("/team").text
    assert str(oldest.id) in lead.get("/team?page=2").text
    assert str(oldest.id) in lead.get("/team", params={"search": oldest.alias}).text
    assert "No speaker matches" in lead.get("/team", params={"search": "%"}).text


def test_a_note_shows_on_the_recording_page_until_it_is_read(lead, client, make, speaker, session):
    volunteer = client(speaker.user)
    lead.post(f"/team/speakers/{speaker.id}/notes", data={"text": "ابتعد عن <المروحة>"})
    read = f"/notes/{session.scalar(select(Note.id))}/read"
    client(make.speaker().user).post(read)
    assert "ابتعد عن &lt;المروحة&gt;" in volunteer.get("/record").text
    assert "المروحة" not in volunteer.post(read).text
    assert lead.post(f"/team/speakers/{speaker.id}/notes", data={"text": " "}).status_code == 422


def test_a_speaker_is_paused_and_let_go_again(lead, speaker, session):
    for paused in (True, False):
        lead.post(f"/team/speakers/{speaker.id}/pause", data={"paused": paused})
        assert bool(session.scalar(select(Speaker.paused_at))) is paused
    assert list(session.scalars(select(AuditEntry.details))) == [{"speaker": str(speaker.id)}] * 2


def test_a_corrected_dialect_moves_the_recordings_to_their_team(
    lead, client, make, speaker, context, session
):
    configure(context, second_review_percent=100)
    judged, held = make.recording(speaker), make.recording(speaker)
    judge(lead, judged)
    assert claim(lead) == ids(held)
    path, form = f"/team/speakers/{speaker.id}/dialect", {"dialect": "YE-taizzi"}
    assert lead.post(path, data=form).status_code == 403

    client(make.user("admin")).post(path, data=form).raise_for_status()
    assert set(session.scalars(select(Recording.country_code))) == {"YE"}
    assert session.get(User, speaker.user_id).countries == ["YE"]
    assert claim(lead) == []
    assert claim(client(make.user("reviewer", "YE")), count=5) == ids(held, judged)


@pytest.mark.parametrize(
    ("which", "after"),
    [
        ("ticked", ["rejected", "disputed", "accepted"]),
        ("undecided", ["rejected", "rejected", "accepted"]),
        ("all", ["rejected", "rejected", "rejected"]),
    ],
)
def test_a_bulk_rejection_has_a_way_back(lead, client, make, speaker, session, which, after):
    reviewer = client(make.user("reviewer"))
    _pending, disputed, accepted, rejected = recordings = [make.recording(speaker) for _ in range(4)]
    bystander = make.recording(make.speaker())
    judge(reviewer, disputed, "unsure")
    judge(reviewer, accepted)
    judge(reviewer, rejected, "reject", "silence")
    before = statuses(session, [*recordings, bystander])

    path = f"/team/speakers/{speaker.id}/rejections"
    form = {"which": which, "recordings": ids(recordings[0], bystander)}
    assert lead.post(path, data=form).status_code == 422
    lead.post(path, data=form | {"reasons": ["unclear.noise"]}).raise_for_status()
    assert statuses(session, [*recordings, bystander]) == [*after, "rejected", "pending"]
    reasons = rejection_reasons(session, [recordings[0].id, rejected.id])
    assert reasons == {recordings[0].id: ["unclear.noise"], rejected.id: ["silence"]}

    for _twice in range(2):
        lead.post(f"{path}/{session.scalar(select(BulkRejection.id))}/undo").raise_for_status()
        assert statuses(session, [*recordings, bystander]) == before
    assert str(recordings[0].id) in claim(lead, count=5)


def test_a_lead_overrules_a_rejection(lead, client, make, speaker, session):
    recording = make.recording(speaker)
    judge(client(make.user("reviewer")), recording, "reject", "dialect")
    lead.post(f"/team/speakers/{speaker.id}/acceptances", data={"recording_id": str(recording.id)})
    assert statuses(session, [recording]) == ["accepted"]


def test_a_lead_cannot_judge_their_own_speech_in_bulk(client, make):
    own = make.speaker(role="lead")
    make.recording(own)
    form = {"which": "all", "reasons": ["silence"]}
    assert client(own.user).post(f"/team/speakers/{own.id}/rejections", data=form).status_code == 403


def test_totals_follow_recordings_that_are_deleted_or_change_hands(make, speaker, context, session):
    heir = make.speaker()
    deleted, _moved = (
        make.recording(speaker, accepted=True),
        make.recording(speaker, accepted=True, seconds=2),
    )
    make.recording(speaker, variety="msa")
    with context.transaction() as writer:
        writer.execute(update(Recording).filter_by(id=deleted.id).values(deleted_at=func.now()))
        writer.execute(update(Recording).values(speaker_id=heir.id, consent_id=None))
        writer.execute(delete(Speaker).filter_by(id=speaker.id))
    totals = session.scalars(select(SpeakerTotals)).one()
    assert (totals.speaker_id, totals.pending, totals.accepted, totals.accepted_ms) == (heir.id, 1, 1, 2000)
