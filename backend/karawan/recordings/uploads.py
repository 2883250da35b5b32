"""Receiving a take."""

import uuid
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from karawan.accounts import consent
from karawan.accounts.models import Speaker
from karawan.arabic import forms
from karawan.core import jobs
from karawan.core.database import take_turn
from karawan.core.models import Queue
from karawan.core.storage import Storage
from karawan.errors import Forbidden, Invalid, NotFound
from karawan.prompts.models import Prompt
from karawan.recordings import files, serving
from karawan.recordings.models import Recording

MAX_UPLOAD_BYTES = 25_000_000


@dataclass(frozen=True)
class Take:
    upload_id: uuid.UUID
    prompt_id: int
    shown_text: str
    sha256: str
    content: bytes


def receive(session: Session, storage: Storage, speaker: Speaker, take: Take) -> Recording:
    """Store a take. Sending it again returns the first recording."""
    take_turn(session, f"upload {take.upload_id}")
    earlier = select(Recording).where(
        Recording.speaker_id == speaker.id, Recording.upload_id == take.upload_id
    )
    if recording := session.scalar(earlier):
        return recording
    given = consent.latest(session, speaker)
    if given is None:
        raise Forbidden("Read and accept the consent form before you record.")
    if files.checksum(take.content) != take.sha256:
        raise Invalid("Only part of the recording arrived. Send it again.")
    prompt = session.scalar(serving.offered(speaker).where(Prompt.id == take.prompt_id))
    if prompt is None:
        raise NotFound("There is no such prompt.")
    shown_text = forms.display(take.shown_text)
    recording = Recording(
        speaker_id=speaker.id,
        country_code=speaker.dialect.country_code,
        variety=prompt.variety,
        upload_id=take.upload_id,
        prompt_id=prompt.id,
        consent_id=given.id,
        shown_text=shown_text,
        transcript=forms.transcript(shown_text),
        original_key=files.original_key(speaker.id, take.sha256),
        original_sha256=take.sha256,
    )
    # The file goes first: a crash may leave a file with no row, but never a row with no file.
    storage.put(recording.original_key, take.content)
    session.add(recording)
    session.flush()
    jobs.enqueue(session, "recordings.derive", Queue.AUDIO, recording_id=str(recording.id))
    return recording
