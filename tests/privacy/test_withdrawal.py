import io
import json
import logging
import threading
import uuid
import zipfile

import pytest
from sqlalchemy import select, text, update

from karawan.accounts.models import Speaker, User
from karawan.core import jobs
from karawan.core.database import Base, now
from karawan.core.models import Queue
from karawan.evaluation.models import Hypothesis, Recognizer, Score
from karawan.evaluation.targets import ReleaseSplit
from karawan.publishing import archives, verifying
from karawan.publishing.formats import FORMATS
from karawan.recordings import files, seals, uploads
from karawan.recordings.models import Recording
from karawan.releases import checking, versions
from karawan.stats import cache, sources
from tests.releases.helpers import contents, cut, export, items, judge, lines, release, voice, withdraw
from tests.support.factory import wav
from tests.support.processes import eventually
from tests.support.speech import upload

NAME, ALIAS, SENTENCE, HEARD = "اسم لا يتكرر", "لقب لا يتكرر", "جملة قالها وحده", "ما سمعه النموذج"


def tables(context):
    with context.transaction() as session:
        return {
            name: session.scalar(text(f'SELECT coalesce(string_agg(t::text, $$ $$), $$$$) FROM "{name}" t'))
            for name in Base.metadata.tables
        }


def waits_for_a_lock(context):
    with context.transaction() as session:
        waiting = (
            "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"
        )
        return session.scalar(text(waiting))


def test_no_table_file_log_or_export_keeps_the_voice_or_the_name(
    context, make, client, run_jobs, tmp_path, caplog
):
    caplog.set_level(logging.INFO)
    speaker, other = make.speaker(role="reviewer"), voice(make)
    takes = [make.recording(speaker, accepted=True, text=SENTENCE), make.recording(speaker, text=SENTENCE)]
    takes.append(judge(make, make.recording(speaker, text=SENTENCE), "unclear.echo"))
    verdict = f"/api/recordings/{make.recording(other).id}/verdicts"
    assert client(speaker.user).post(verdict, json={"decision": "accept"}).is_success
    with context.transaction() as session:
        session.execute(update(User).filter_by(id=speaker.user_id).values(name=NAME))
        session.execute(update(Speaker).filter_by(id=speaker.id).values(alias=ALIAS))
        session.add(model := Recognizer(model="m", revision="r", engine="e", precision="p", decoding={}))
        session.flush()
        session.add(Hypothesis(recognizer_id=model.id, audio_sha256=takes[0].audio_sha256, text=HEARD))
    for version in "12":
        cut(context, version)
        with context.transaction() as session:
            cache.current(session, sources.Frozen(versions.get(session, version).id))
            archives.prepare(session, versions.get(session, version), "karawan", ["EG"])
    run_jobs()
    with context.transaction() as session:
        jobs.enqueue(session, "recordings.derive", Queue.AUDIO, recording_id=str(takes[1].id))

    words = [NAME, ALIAS, SENTENCE, HEARD, *(take.audio_sha256 for take in takes)]
    ids = [str(each.id) for each in (speaker, *takes)]
    audio = [
        context.storage.get(key)[200:600] for take in takes for key in (take.original_key, take.audio_key)
    ]
    assert all(word in str(tables(context)) for word in words)

    volunteer = client(speaker.user)
    assert volunteer.post("/account/withdraw").status_code == 422
    assert "You have withdrawn" in volunteer.post("/account/withdraw", data={"confirmed": "on"}).text
    assert str(takes[1].id) not in tables(context)["job"]
    run_jobs()

    rows = tables(context)
    assert [word for word in words if word in str(rows) or word in caplog.text] == []
    assert {name for name in rows if any(each in rows[name] for each in ids)} == {
        "removal",
        "audit_entry",
        "job",
    }
    for version in "12":
        assert release(context, version).revision == 1
        for name in FORMATS:
            folder = export(context, tmp_path / "exports" / version / name, name, version)
            assert (len(lines(folder)), verifying.problems(folder)) == (2, [])
    traces = [*audio, *(each.encode() for each in words + ids)]
    for folder in (context.settings.data_dir, tmp_path / "exports"):
        for name, content in contents(folder).items():
            assert not any(trace in content or trace in name.encode() for trace in traces), name
    assert volunteer.get("/account/data").url.path == "/sign-in"


def test_only_the_releases_that_held_the_voice_are_revised(context, make, tmp_path):
    voice(make)
    late = make.speaker()
    waiting = make.recording(late)
    cut(context)
    before = contents(export(context, tmp_path / "before"))
    judge(make, waiting)
    cut(context, "2")
    assert withdraw(context, late).revisions == {"2": 1}
    assert contents(export(context, tmp_path / "after")) == before


def test_a_withdrawal_waits_for_a_release_that_is_being_published_and_revises_it(context, make, monkeypatch):
    leaving, _ = voice(make), voice(make)
    leaver, check_rest = threading.Thread(target=withdraw, args=[context, leaving]), checking.check_rest

    def withdraw_meanwhile(*arguments):
        leaver.start()
        eventually(lambda: waits_for_a_lock(context))
        check_rest(*arguments)

    monkeypatch.setattr(checking, "check_rest", withdraw_meanwhile)
    cut(context)
    leaver.join()
    assert (release(context).revision, len(items(context))) == (1, 1)


def test_a_take_that_is_being_stored_is_erased_too(context, make, session, monkeypatch):
    speaker, prompt, audio = make.speaker(), make.prompt(), wav()
    offer = seals.sealed(seals.secret(session), prompt.id, prompt.variety, prompt.text)
    session.commit()
    leaver, put = threading.Thread(target=withdraw, args=[context, speaker]), type(context.storage).put

    def withdraw_meanwhile(*arguments):
        leaver.start()
        eventually(lambda: waits_for_a_lock(context) or not leaver.is_alive())
        put(*arguments)

    monkeypatch.setattr(type(context.storage), "put", withdraw_meanwhile)
    take = uploads.Take(uuid.uuid4(), offer, audio, len(audio), files.checksum(audio))
    uploads.receive(session, context.storage, session.get_one(Speaker, speaker.id), take)
    session.commit()
    leaver.join()
    assert (session.scalar(select(Recording)), list(context.storage.keys_under(""))) == (None, [])


def test_a_repeated_import_does_not_bring_a_speaker_back(context, karawan, session, tmp_path):
    for number in range(3):
        (tmp_path / f"{number}.wav").write_bytes(wav(0.3, seed=number))
    rows = [{"audio_filepath": f"{n}.wav", "text": "جملة", "speaker_id": who} for n, who in enumerate("aba")]

    def bring_in(rows):
        (tmp_path / "corpus.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        karawan("corpus", "import", "corpus.jsonl", "--dialect", "EG", "--licence", "CC0-1.0")

    bring_in(rows[:2])
    first = session.scalars(
        select(Recording).filter_by(original_sha256=files.checksum(wav(0.3, seed=0)))
    ).one()
    withdraw(context, first.speaker)
    bring_in([rows[0] | {"speaker_id": "renamed"}, *rows[1:]])
    assert session.scalars(select(Recording.original_sha256)).all() == [files.checksum(wav(0.3, seed=1))]


def test_an_admin_withdraws_a_speaker_found_by_id_or_name(context, client, make, run_jobs):
    speaker, admin = voice(make), client(make.user("admin"))
    for typed in (speaker.id, speaker.user.name.upper(), speaker.alias):
        assert f'value="{speaker.id}"' in admin.get("/admin/withdrawals", params={"speaker": typed}).text
    form = {"speaker": speaker.id, "confirmed": "on"}
    assert str(speaker.id) in admin.post("/admin/withdrawals", data=form).text
    assert admin.post("/admin/withdrawals", data=form).status_code == 404
    run_jobs()
    assert list(context.storage.keys_under("")) == []


def test_the_last_admin_cannot_leave_and_a_reviewer_with_no_voice_can(client, make, session):
    admin, reviewer = make.speaker(role="admin").user, make.user("reviewer")
    answers = [client(user).post("/account/withdraw", data={"confirmed": "on"}) for user in (admin, reviewer)]
    assert [answer.status_code for answer in answers] == [409, 200]
    assert session.scalars(select(User.id)).all() == [admin.id]


def test_a_volunteer_downloads_their_own_data_and_no_other(context, client, make):
    speaker, _ = make.speaker(), voice(make)
    original = wav(0.3, seed=77)
    accepted = make.recording(speaker, accepted=True, audio=original)
    cut(context)
    judge(make, make.recording(speaker), "silence")
    archive = zipfile.ZipFile(io.BytesIO(client(speaker.user).get("/account/data.zip").content))
    data = json.loads(archive.read("data.json"))
    assert (len(archive.namelist()), archive.read(f"originals/{accepted.id}.wav")) == (5, original)
    assert data["account"]["name"] == speaker.user.name
    assert [each["rejected_for"] for each in data["speaker"]["recordings"]] == [[], ["silence"]]
    assert [each["recording_id"] for each in data["speaker"]["released"]] == [str(accepted.id)]
    assert "We are collecting" in data["speaker"]["consents"][0]["form"]["text_en"]


@pytest.mark.parametrize("holder", [None, "release", "take"])
def test_a_deleted_takes_files_go_unless_something_holds_them(context, make, run_jobs, holder):
    speaker = make.speaker()
    recording = make.recording(speaker, accepted=True, audio=wav(0.3))
    if holder == "release":
        cut(context)
    elif holder == "take":
        make.recording(speaker, audio=wav(0.3))
    with context.transaction() as session:
        session.execute(update(Recording).filter_by(id=recording.id).values(deleted_at=now()))
        jobs.enqueue(session, "privacy.erase_recording", recording_id=str(recording.id))
    run_jobs()
    assert len(list(context.storage.keys_under(""))) == (2 if holder else 0)


def test_scores_by_gender_go_when_a_withdrawal_hides_it(context, make, session, run_jobs):
    speakers = [voice(make, gender="female") for _ in range(6)]
    cut(context)
    recordings = [{"recording_id": each} for each in items(context)]
    upload(context, ReleaseSplit(release(context)), "mine", recordings, ["نعم"] * 6)
    run_jobs()
    withdraw(context, speakers[0])
    before = set(session.scalars(select(Score.field)))
    withdraw(context, speakers[1])
    assert before - set(session.scalars(select(Score.field))) == {"gender"}
