import re

import pytest
from sqlalchemy import select, update

from karawan.core.models import Job
from karawan.recordings import own, progress
from karawan.recordings.models import Recording
from karawan.recordings.options import RecordingOptions
from karawan.verification import verdicts
from karawan.verification.models import Decision
from karawan.verification.reasons import REASONS
from tests.support.factory import wav
from tests.support.studio import upload


@pytest.mark.parametrize("language", ["en", "ar"])
def test_every_rejection_reason_comes_with_advice(make, speaker, http, session, language):
    lead = make.user("lead")
    for reason in REASONS:
        recording = make.recording(speaker, seconds=0.1)
        verdicts.give(session, lead, recording.id, Decision.REJECT, [reason], "A comment")
        session.commit()
    page = http.get(f"/recordings?lang={language}").text
    assert len(set(re.findall(r"\.</strong> ([^<]{10,})</p>", page))) == len(REASONS)


def test_pages_and_filters_reach_each_recording_once(make, speaker, http, monkeypatch):
    def listed(query):
        return re.findall(r"/api/recordings/([^/]+)/audio", http.get(f"/recordings?{query}").text)

    monkeypatch.setattr(own, "PAGE_SIZE", 2)
    ids = [str(make.recording(speaker, accepted=number == 1, seconds=0.1).id) for number in range(3)]
    make.recording(make.speaker())
    assert listed("page=1") + listed("page=2") == ids[::-1]
    assert listed("page=9") == [ids[0]]
    assert listed("show=accepted") == [ids[1]]


def test_only_its_speaker_deletes_a_recording(make, speaker, http, client, session):
    recording = make.recording(speaker, accepted=True)
    path = f"/recordings/{recording.id}/delete"
    for other in (make.speaker().user, make.user("admin")):
        assert client(other).post(path).status_code == 404
    assert str(recording.id) not in http.post(path).text
    assert http.get(f"/api/recordings/{recording.id}/audio").status_code == 404
    assert progress.of(session, speaker.id)["accepted"].recordings == 0
    erasure = session.scalars(select(Job).filter_by(kind="privacy.erase_recording")).one()
    assert erasure.arguments == {"recording_id": str(recording.id)}


@pytest.mark.parametrize(("status", "is_deleted"), [("pending", True), ("rejected", False)])
def test_a_redo_replaces_a_take_that_nobody_has_judged(http, offer, session, status, is_deleted):
    first = upload(http, offer, wav()).json()["id"]
    session.execute(update(Recording).values(status=status))
    session.commit()
    assert offer["seal"] in http.get(f"/record?redo={first}").text
    upload(http, offer, wav(seed=1), replaces=first)
    assert bool(session.scalar(select(Recording.deleted_at).filter_by(id=first))) is is_deleted
    assert f"redo={first}" not in http.get("/recordings").text
    assert http.get(f"/record?redo={first}").status_code == 409


def test_a_redo_cannot_touch_someone_elses_recording(make, http, offer, session):
    theirs = make.recording(make.speaker(), prompt=make.prompt())
    assert http.get(f"/record?redo={theirs.id}").status_code == 409
    assert upload(http, offer, wav(), replaces=str(theirs.id)).status_code == 200
    assert session.get(Recording, theirs.id).deleted_at is None


def test_the_statement_counts_accepted_minutes_by_the_campaigns_rule(make, speaker, http, session):
    def hours():
        return re.search(r'class="hours">([\d.]+)', http.get("/recordings/statement").text)[1]

    make.recording(speaker, accepted=True), make.recording(speaker)
    session.execute(update(Recording).values(duration_ms=25 * 60_000 - 1))
    session.commit()
    assert hours() == "2.4"
    RecordingOptions(minutes_per_hour=5).save(session)
    session.commit()
    assert hours() == "4.9"


def test_the_video_is_offered_once_there_is_one(http, session):
    assert "Watch how to record" not in http.get("/record").text
    RecordingOptions(video_url="https://example.org/how").save(session)
    session.commit()
    assert 'href="https://example.org/how"' in http.get("/record").text
    with pytest.raises(ValueError, match="video_url"):
        RecordingOptions(video_url="javascript:alert(1)")


def test_the_link_for_another_browser_signs_in_volunteers_only(http, client, make):
    link = http.post("/api/browser-link").json()["url"]
    assert "/sign-in/" in link
    assert client().get(link).status_code == 200
    assert client(make.user("reviewer")).post("/api/browser-link").json()["url"].endswith("/record")
