import uuid
from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from karawan.core.database import Base, CreatedAt, Serial


class Decision(StrEnum):
    ACCEPT = "accept"
    REJECT = "reject"
    UNSURE = "unsure"


class Verdict(Base):
    """Appended, never changed."""

    __tablename__ = "verdict"

    id: Mapped[Serial]
    recording_id: Mapped[uuid.UUID] = mapped_column(
        ForeignKey("recording.id", ondelete="CASCADE"), index=True
    )
    # None where an imported corpus was verified by its makers, or the reviewer has since withdrawn.
    reviewer_id: Mapped[int | None] = mapped_column(ForeignKey("account.id", ondelete="SET NULL"), index=True)
    decision: Mapped[Decision]
    reasons: Mapped[list[str]] = mapped_column(default=list)
    comment: Mapped[str] = mapped_column(default="")
    created_at: Mapped[CreatedAt]


class Lease(Base):
    """A reviewer's hold on a recording, which keeps others from being handed it."""

    __tablename__ = "lease"

    recording_id: Mapped[uuid.UUID] = mapped_column(
        ForeignKey("recording.id", ondelete="CASCADE"), primary_key=True
    )
    reviewer_id: Mapped[int] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"), index=True)
    expires_at: Mapped[datetime]


class Note(Base):
    """A lead's message to a speaker, shown on the recording page until it is read."""

    __tablename__ = "note"

    id: Mapped[Serial]
    speaker_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("speaker.id", ondelete="CASCADE"), index=True)
    text: Mapped[str]
    created_at: Mapped[CreatedAt]
    read_at: Mapped[datetime | None]
