"""A lead's notes to a speaker."""

import uuid
from collections.abc import Sequence

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from karawan.accounts import audit
from karawan.accounts.models import Speaker, User
from karawan.arabic import forms
from karawan.errors import N_, Conflict, Invalid
from karawan.verification.models import Note

MAX_LENGTH = 1000


def send(session: Session, lead: User, speaker: Speaker, text: str) -> None:
    text = forms.display(text)
    if speaker.user_id is None:
        raise Conflict("This speaker has no account, so nobody would read a note.")
    if not 0 < len(text) <= MAX_LENGTH:
        raise Invalid("A note has from 1 to %(limit)s characters.", limit=MAX_LENGTH)
    session.add(Note(speaker_id=speaker.id, text=text))
    audit.record(session, lead, N_("Sent a speaker a note"), speaker=str(speaker.id))


def latest(session: Session, speaker_id: uuid.UUID, limit: int = 5) -> Sequence[Note]:
    query = select(Note).where(Note.speaker_id == speaker_id).order_by(Note.id.desc())
    return session.scalars(query.limit(limit)).all()


def unread(session: Session, speaker_id: uuid.UUID) -> Sequence[Note]:
    query = select(Note).where(Note.speaker_id == speaker_id, Note.read_at.is_(None)).order_by(Note.id)
    return session.scalars(query).all()


def mark_read(session: Session, speaker_id: uuid.UUID, note_id: int) -> None:
    note = update(Note).where(Note.id == note_id, Note.speaker_id == speaker_id, Note.read_at.is_(None))
    session.execute(note.values(read_at=func.now()))
