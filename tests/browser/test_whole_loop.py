import numpy as np
from playwright.sync_api import expect
from sqlalchemy import select

from karawan.audio import conversion, decoding
from karawan.recordings.models import Recording, Status
from tests.support import studio
from tests.support.processes import eventually

SENTENCE = "حلق الطائر بعيدا حتى غاب عن الأنظار"


def likeness(heard, played):
    """Return the correlation of the loudest second of `played` with its best match in `heard`."""
    loudest = int(np.argmax(np.convolve(played**2, np.ones(16_000), "valid")))
    second = played[loudest : loudest + 16_000]
    start = int(np.argmax(np.correlate(heard, second, "valid")))
    return np.corrcoef(heard[start : start + 16_000], second)[0, 1]


def samples(content):
    return conversion.resampled(decoding.decode(content)).samples


def test_from_an_invitation_to_an_accepted_recording(visit, launch, speech, make, context, session):
    make.prompt(SENTENCE)
    lead = visit("/team/invitations", make.user("lead"))
    lead.get_by_role("button", name="Make a link").click()
    link = lead.locator("#link").inner_text()

    volunteer = visit(link, phone=True, using=launch(speech))
    volunteer.get_by_label("Yes", exact=True).check()
    volunteer.get_by_label("I have read this").check()
    volunteer.get_by_role("button", name="Start recording").click()
    expect(volunteer.locator("#sentence")).to_have_text(SENTENCE)
    studio.take(volunteer, 5000)
    recording = eventually(lambda: session.scalar(select(Recording).filter_by(status=Status.PENDING)))

    lead.goto("/review")
    expect(lead.locator("#sentence")).to_have_text(SENTENCE)
    lead.get_by_role("button", name="Accept").first.click()
    eventually(lambda: session.scalar(select(Recording.id).filter_by(status=Status.ACCEPTED)))

    assert recording.transcript == SENTENCE
    assert likeness(samples(context.storage.get(recording.audio_key)), samples(speech.read_bytes())) > 0.95
