import contextlib
import io
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import numpy as np
import pytest
import soundfile
from sqlalchemy import delete, func, insert, select, update

from karawan.accounts import consent
from karawan.accounts.models import ConsentForm, Speaker
from karawan.audio import decoding
from karawan.core.limits import Rate
from karawan.core.storage import FolderStorage
from karawan.prompts.models import Prompt
from karawan.recordings import files, uploads
from karawan.recordings.models import Recording, Status, Tally
from tests.support.factory import wav
from tests.support.sounds import RATE, as_wav, encoded
from tests.support.studio import offers, upload


def stored(session):
    session.expire_all()
    return session.scalars(select(Recording).order_by(Recording.created_at)).all()


def test_a_take_is_kept_as_sent_and_a_job_derives_the_rest(http, offer, session, context, run_jobs):
    audio = encoded(np.zeros(2 * RATE), "webm", "libopus")
    answer = upload(http, offer, audio)
    run_jobs()
    (recording,) = stored(session)
    assert answer.json() == {"id": str(recording.id)}
    assert context.storage.get(recording.original_key) == audio
    assert (recording.status, recording.codec, recording.duration_ms) == (Status.PENDING, "opus", 2000)
    assert (recording.flags, recording.measures["speech_ms"]) == (["no_speech"], 0)


def test_vowel_marks_are_shown_and_kept_out_of_the_transcript(http, offer, session):
    upload(http, offer, wav())
    (recording,) = stored(session)
    assert offer["text"] == recording.shown_text == "ذَهَبَ الوَلَدُ إلى السوق"
    assert (recording.edited_text, recording.transcript) == (None, "ذهب الولد إلى السوق")


def test_an_edit_stands_beside_what_was_shown(http, offer, session):
    upload(http, offer, wav(), edited_text=" راح الولد\u200f  السوق ")
    (recording,) = stored(session)
    assert recording.shown_text == offer["text"]
    assert recording.edited_text == recording.transcript == "راح الولد السوق"


def test_repeats_return_the_first_answer_even_when_they_race(http, offer, session):
    upload_id = uuid.uuid4()
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: upload(http, offer, wav(), upload_id).json(), range(6)))
    (recording,) = stored(session)
    assert answers == [{"id": str(recording.id)}] * 6


@pytest.mark.parametrize(
    ("audio", "fields", "status", "message"),
    [
        (wav()[:9000], {"size": len(wav()), "sha256": files.checksum(wav())}, 409, "Only part"),
        (wav(seed=1), {"sha256": files.checksum(wav())}, 409, "Only part"),
        (b"", {}, 422, "empty"),
        (b"%PDF-1.7 a document", {}, 422, "not audio"),
        (bytes(uploads.MAX_UPLOAD_BYTES), {}, 413, "too large"),
        (wav(), {"trim_start_ms": 500, "trim_end_ms": 500}, 422, "trim"),
        (wav(), {"edited_text": "؟!"}, 422, "no words"),
        (wav(), {"text": "جملة لم تعرض"}, 422, "not a sentence that the campaign offered"),
        (wav(), {"variety": "msa"}, 422, "not a sentence that the campaign offered"),
        (wav(), {"seal": "ختم"}, 422, "not a sentence that the campaign offered"),
        (wav(), {"speaker_id": str(uuid.UUID(int=1))}, 403, "Someone else"),
    ],
    ids=lambda value: "" if isinstance(value, bytes | dict) else None,
)
def test_a_bad_upload_is_explained_and_leaves_nothing(
    http, offer, session, context, audio, fields, status, message
):
    answer = upload(http, offer, audio, **fields)
    assert (answer.status_code, message.lower() in answer.text.lower()) == (status, True), answer.text
    assert not stored(session)
    assert not session.scalar(select(func.sum(Tally.recordings)))
    assert not list(context.storage.keys_under("speakers"))


def test_a_full_disk_is_not_reported_as_success(http, offer, session, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    upload_id = uuid.uuid4()
    with monkeypatch.context() as patch, contextlib.suppress(OSError):
        patch.setattr(FolderStorage, "put", full)
        assert upload(http, offer, wav(), upload_id).status_code >= 500
    assert not stored(session)
    assert upload(http, offer, wav(), upload_id).status_code == 200


@pytest.mark.parametrize(
    "change",
    [
        update(Prompt).values(text="جملة أخرى تماما"),
        update(Prompt).values(status="suspended"),
        delete(Prompt),
        update(Speaker).values(paused_at=func.now()),
        insert(ConsentForm).values(version=2, text_en="New", text_ar="جديد", licence="CC0-1.0"),
    ],
    ids=["revised", "suspended", "deleted", "paused", "new consent form"],
)
def test_a_late_take_is_kept_whatever_has_changed(http, speaker, offer, session, change):
    given = consent.latest(session, speaker).id
    session.execute(change)
    session.commit()
    assert upload(http, offer, wav()).status_code == 200
    (recording,) = stored(session)
    assert (recording.shown_text, recording.edited_text, recording.consent_id) == (offer["text"], None, given)


def test_a_trim_leaves_loud_audio_undistorted(http, offer, session, run_jobs):
    loud = np.random.default_rng(0).integers(-32768, 32768, 32_000, dtype=np.int16)
    answer = upload(http, offer, as_wav(loud, 16_000), trim_start_ms=250, trim_end_ms=1500)
    run_jobs()
    played = http.get(f"/api/recordings/{answer.json()['id']}/audio").content
    assert np.array_equal(soundfile.read(io.BytesIO(played), dtype="int16")[0], loud[4000:24_000])


def test_every_take_is_served_as_flac_in_ranges_and_only_to_its_own(http, offer, run_jobs, client, make):
    answer = upload(http, offer, encoded(np.zeros(RATE), "webm", "libopus"))
    url = f"/api/recordings/{answer.json()['id']}/audio"
    assert http.get(url).status_code == 404
    run_jobs()
    part = http.get(url, headers={"range": "bytes=0-3"})
    assert (part.status_code, part.headers["content-type"], part.content) == (206, "audio/flac", b"fLaC")
    assert client(make.user("reviewer")).get(url).status_code == 200
    assert client(make.user("reviewer", "SA")).get(url).status_code == 404
    assert client(make.speaker().user).get(url).status_code == 404


def test_the_same_audio_sent_twice_is_flagged(http, offer, session, run_jobs, client, make):
    other = client(make.speaker().user)
    flac = files.derive(wav()).flac
    for sender, audio in [(http, wav()), (other, wav()), (other, flac), (other, wav(seed=1))]:
        upload(sender, offer if sender is http else offers(other, limit=1)[0], audio)
        make.prompt()
    run_jobs()
    assert ["duplicate" in each.flags for each in stored(session)] == [False, True, True, False]


def test_a_take_that_cannot_be_derived_tells_its_speaker_why(http, offer, session, run_jobs, monkeypatch):
    upload(http, offer, wav(3))
    monkeypatch.setattr(decoding, "MAX_DURATION_S", 2)
    run_jobs()
    assert stored(session)[0].status is Status.BROKEN
    assert "The audio is longer than" in http.get("/recordings").text


def test_uploads_are_limited_by_speaker(http, offer, client, make, monkeypatch):
    monkeypatch.setattr(uploads, "RATE", Rate("takes", 1, timedelta(hours=1)))
    other = client(make.speaker().user)
    assert [upload(http, offer, wav()).status_code for _ in range(2)] == [200, 429]
    assert upload(other, offers(other)[0], wav()).status_code == 200
