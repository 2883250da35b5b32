import uuid
from datetime import date, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, Index, text
from sqlalchemy.orm import Mapped, mapped_column

from karawan.core.database import Base, CreatedAt, Serial
from karawan.recordings.models import Recording

# The queue takes a speaker's oldest waiting recording from this, and the team pages their latest.
Index("recording_by_speaker_idx", Recording.speaker_id, Recording.status, Recording.created_at)


class Decision(StrEnum):
    ACCEPT = "accept"
    REJECT = "reject"
    UNSURE = "unsure"


class Verdict(Base):
    """Appended, never changed. It stands until a later row replaces it."""

    __tablename__ = "verdict"
    __table_args__ = (
        Index(None, "replaces_id", unique=True, postgresql_where=text("replaces_id IS NOT NULL")),
        Index(None, "bulk_id", postgresql_where=text("bulk_id IS NOT NULL")),
        Index("verdict_second_idx", "id", postgresql_where=text("is_second")),
    )

    id: Mapped[Serial]
    recording_id: Mapped[uuid.UUID] = mapped_column(
        ForeignKey("recording.id", ondelete="CASCADE"), index=True
    )
    # None where an imported corpus was verified by its makers, or the reviewer has since withdrawn.
    reviewer_id: Mapped[int | None] = mapped_column(ForeignKey("account.id", ondelete="SET NULL"), index=True)
    # None in an undo, which replaces a verdict with nothing.
    decision: Mapped[Decision | None]
    replaces_id: Mapped[int | None] = mapped_column(ForeignKey("verdict.id", ondelete="CASCADE"))
    reasons: Mapped[list[str]] = mapped_column(default=list)
    comment: Mapped[str] = mapped_column(default="")
    # What was really said, where an acceptance corrects the text.
    transcript: Mapped[str | None]
    # How many verdicts had to agree at the time, so that a change of the setting reopens nothing.
    quorum: Mapped[int] = mapped_column(default=1)
    # A lead's last word, which outweighs every verdict that is not one.
    is_ruling: Mapped[bool] = mapped_column(default=False)
    # Given beside another reviewer's, so that the two can be compared.
    is_second: Mapped[bool] = mapped_column(default=False)
    is_hasty: Mapped[bool] = mapped_column(default=False)
    bulk_id: Mapped[int | None] = mapped_column(ForeignKey("bulk_rejection.id", ondelete="SET NULL"))
    created_at: Mapped[CreatedAt]


class BulkRejection(Base):
    """Rulings that a lead gave at one stroke, and may take back at one."""

    __tablename__ = "bulk_rejection"

    id: Mapped[Serial]
    speaker_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("speaker.id", ondelete="CASCADE"), index=True)
    recordings: Mapped[int]
    reasons: Mapped[list[str]]
    created_at: Mapped[CreatedAt]
    undone_at: Mapped[datetime | None]


class Lease(Base):
    """A reviewer's hold on a recording, which keeps others from being handed it."""

    __tablename__ = "lease"

    recording_id: Mapped[uuid.UUID] = mapped_column(
        ForeignKey("recording.id", ondelete="CASCADE"), primary_key=True
    )
    reviewer_id: Mapped[int] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"))
    claimed_at: Mapped[datetime]
    expires_at: Mapped[datetime]


class SecondReview(Base):
    """A recording that one verdict decided, and that waits to be heard by someone else."""

    __tablename__ = "second_review"

    recording_id: Mapped[uuid.UUID] = mapped_column(
        ForeignKey("recording.id", ondelete="CASCADE"), primary_key=True
    )
    country_code: Mapped[str] = mapped_column(ForeignKey("dialect.code"))
    first_reviewer_id: Mapped[int | None] = mapped_column(ForeignKey("account.id", ondelete="SET NULL"))


class SpeakerTotals(Base):
    """A speaker's tallies on one row, which the queue can rank at every claim. Triggers keep it exact."""

    __tablename__ = "speaker_totals"

    speaker_id: Mapped[uuid.UUID] = mapped_column(
        ForeignKey("speaker.id", ondelete="CASCADE"), primary_key=True
    )
    dialect_code: Mapped[str] = mapped_column(ForeignKey("dialect.code"), index=True)
    pending: Mapped[int] = mapped_column(server_default="0")
    disputed: Mapped[int] = mapped_column(server_default="0")
    accepted: Mapped[int] = mapped_column(server_default="0")
    rejected: Mapped[int] = mapped_column(server_default="0")
    accepted_ms: Mapped[int] = mapped_column(server_default="0")


class ReviewerTotals(Base):
    """A reviewer's standing verdicts in a week, apart from bulk rejections. A trigger keeps it."""

    __tablename__ = "reviewer_totals"

    country_code: Mapped[str] = mapped_column(ForeignKey("dialect.code"), primary_key=True)
    reviewer_id: Mapped[int] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"), primary_key=True)
    # The week's Monday, in UTC.
    week: Mapped[date] = mapped_column(primary_key=True)
    verdicts: Mapped[int]
    accepted: Mapped[int]
    hasty: Mapped[int]
    # The length of the recordings that were heard out.
    heard_ms: Mapped[int]


class Target(Base):
    """The accepted speech that a lead wants of a dialect, where it is not the campaign's default."""

    __tablename__ = "target"

    dialect_code: Mapped[str] = mapped_column(
        ForeignKey("dialect.code", ondelete="CASCADE"), primary_key=True
    )
    minutes: Mapped[int]


class DomainCount(Base):
    """A country's accepted speech by domain, as last added up."""

    __tablename__ = "domain_count"

    country_code: Mapped[str] = mapped_column(
        ForeignKey("dialect.code", ondelete="CASCADE"), primary_key=True
    )
    accepted_ms: Mapped[dict[str, Any]]
    counted_at: Mapped[datetime]


class Note(Base):
    """A lead's message to a speaker, shown on the recording page until it is read."""

    __tablename__ = "note"

    id: Mapped[Serial]
    speaker_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("speaker.id", ondelete="CASCADE"), index=True)
    text: Mapped[str]
    created_at: Mapped[CreatedAt]
    read_at: Mapped[datetime | None]
