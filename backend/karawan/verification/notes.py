"""A lead's notes to a speaker."""

import uuid
from collections.abc import Sequence

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from karawan.verification.models import Note


def unread(session: Session, speaker_id: uuid.UUID) -> Sequence[Note]:
    query = select(Note).where(Note.speaker_id == speaker_id, Note.read_at.is_(None)).order_by(Note.id)
    return session.scalars(query).all()


def mark_read(session: Session, speaker_id: uuid.UUID, note_id: int) -> None:
    note = update(Note).where(Note.id == note_id, Note.speaker_id == speaker_id, Note.read_at.is_(None))
    session.execute(note.values(read_at=func.now()))
