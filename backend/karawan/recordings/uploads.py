"""Receiving a take.

A take may have waited on a phone for weeks, and nothing that has happened since is a reason to refuse
it: not a pause, a new consent form, or a change to its prompt.
"""

import sys
import uuid
from dataclasses import dataclass, replace
from datetime import timedelta

from sqlalchemy import bindparam, func, insert, select
from sqlalchemy.orm import Session

from karawan.accounts.models import Consent, Speaker
from karawan.arabic import forms
from karawan.core import jobs
from karawan.core.limits import Rate
from karawan.core.models import Queue
from karawan.core.storage import Storage
from karawan.errors import Conflict, Forbidden, Invalid
from karawan.prompts.models import Prompt
from karawan.recordings import files, own, seals
from karawan.recordings.models import Recording, SealKey
from karawan.recordings.seals import Offer
from karawan.taxonomy.models import Dialect

MAX_UPLOAD_BYTES = 25_000_000
MAX_EDIT_CHARACTERS = 2000

# More than a week of offline work, sent at once.
RATE = Rate("takes", 1500, timedelta(hours=1))

# Each of these may be absent. They are asked for at once, since a round trip costs more than all of them.
_KNOWN = select(
    select(Recording.id)
    .filter_by(speaker_id=bindparam("speaker_id"), upload_id=bindparam("upload_id"))
    .scalar_subquery(),
    select(func.max(Consent.id)).where(Consent.speaker_id == bindparam("speaker_id")).scalar_subquery(),
    select(Prompt.id).filter_by(id=bindparam("prompt_id")).scalar_subquery(),
    select(SealKey.secret).scalar_subquery(),
    select(Dialect.country_code).join(Speaker).where(Speaker.id == bindparam("speaker_id")).scalar_subquery(),
)
_INSERT = insert(Recording)


@dataclass(frozen=True)
class Take:
    """`upload_id`, `size` and `sha256` were made on the device, when the take was saved there."""

    upload_id: uuid.UUID
    offer: Offer
    content: bytes
    size: int
    sha256: str
    edited_text: str = ""
    trim_start_ms: int = 0
    trim_end_ms: int | None = None
    replaces: uuid.UUID | None = None


def receive(session: Session, storage: Storage, speaker: Speaker, take: Take) -> uuid.UUID:
    """Store a take, and return its recording's id. Sending it again returns the same id."""
    # The count's row stays locked until the commit, so a repeat waits here for the first attempt.
    RATE.spend(session, speaker.id)
    asked = {"speaker_id": speaker.id, "upload_id": take.upload_id, "prompt_id": take.offer.prompt_id}
    earlier_id, consent_id, prompt_id, seal_key, country = session.connection().execute(_KNOWN, asked).one()
    if earlier_id:
        return earlier_id
    if consent_id is None:
        raise Forbidden("Read and accept the consent form before you record.")
    seals.check(seal_key, take.offer)
    edited_text = _edit(take)
    recording_id, key = uuid.uuid4(), files.original_key(speaker.id, take.sha256)
    row = {
        "id": recording_id,
        "speaker_id": speaker.id,
        "country_code": country,
        "variety": take.offer.variety,
        "upload_id": take.upload_id,
        "prompt_id": prompt_id,
        "consent_id": consent_id,
        "shown_text": take.offer.text,
        "edited_text": edited_text,
        "transcript": forms.transcript(edited_text or take.offer.text),
        "original_key": key,
        "original_sha256": take.sha256,
        "codec": _codec_of_whole(take),
        "trim_start_ms": take.trim_start_ms,
        "trim_end_ms": take.trim_end_ms,
    }
    # The file goes first: a crash may leave a file with no row, but never a row with no file.
    storage.put(key, take.content)
    session.connection().execute(_INSERT, row)
    if take.replaces:
        own.supersede(session, speaker, take.replaces)
    jobs.add(session, "recordings.derive", Queue.AUDIO, recording_id=str(recording_id))
    return recording_id


def hold(session: Session, speaker_id: uuid.UUID) -> None:
    """Wait for a speaker's uploads in flight, and keep later ones waiting until the commit."""
    replace(RATE, times=sys.maxsize).spend(session, speaker_id)


def _edit(take: Take) -> str | None:
    """Return the speaker's wording, where it differs from what was shown."""
    if not take.edited_text:
        return None
    text = forms.display(take.edited_text)
    if not forms.duplicate_key(text):
        raise Invalid("The edited sentence has no words in it.")
    return None if text == take.offer.text else text


def _codec_of_whole(take: Take) -> str:
    """Refuse what is not all of an audio file. Half of one would decode without complaint."""
    from karawan.audio import decoding

    if len(take.content) != take.size or files.checksum(take.content) != take.sha256:
        raise Conflict("Only part of the recording arrived. Send it again.")
    if take.trim_end_ms is not None and take.trim_end_ms <= take.trim_start_ms:
        raise Invalid("The trim leaves nothing of the recording.")
    return decoding.codec_of(take.content)
