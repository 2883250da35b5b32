import uuid
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from karawan.accounts.models import Speaker
from karawan.core.database import Base, CreatedAt, Serial
from karawan.taxonomy.models import Variety


class Corpus(Base):
    """Speech recorded elsewhere. Its licence stands in for its speakers' consent."""

    __tablename__ = "corpus"
    __table_args__ = (UniqueConstraint("name", "licence"),)

    id: Mapped[Serial]
    name: Mapped[str]
    licence: Mapped[str]
    created_at: Mapped[CreatedAt]


class Status(StrEnum):
    """The first two are set here. The rest are what `karawan.verification` makes of the verdicts."""

    PROCESSING = "processing"
    BROKEN = "broken"
    PENDING = "pending"
    DISPUTED = "disputed"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class Recording(Base):
    __tablename__ = "recording"
    __table_args__ = (
        UniqueConstraint("speaker_id", "upload_id"),
        Index(None, "status", "country_code", "created_at"),
        Index(None, "speaker_id", "created_at"),
        Index(None, "speaker_id", "prompt_id"),
        Index(None, "created_at"),
        Index("recording_deleted_idx", "id", postgresql_where=text("deleted_at IS NOT NULL")),
    )

    id: Mapped[uuid.UUID] = mapped_column(primary_key=True, default=uuid.uuid4)
    speaker_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("speaker.id", ondelete="CASCADE"))
    # The speaker's country, repeated here so that the review queue is one index.
    country_code: Mapped[str] = mapped_column(ForeignKey("dialect.code"))
    variety: Mapped[Variety]
    status: Mapped[Status] = mapped_column(default=Status.PROCESSING)
    created_at: Mapped[CreatedAt]
    deleted_at: Mapped[datetime | None]

    # Where it came from: a volunteer's upload under a consent, or an imported corpus.
    upload_id: Mapped[uuid.UUID | None]
    prompt_id: Mapped[int | None] = mapped_column(ForeignKey("prompt.id", ondelete="SET NULL"), index=True)
    consent_id: Mapped[int | None] = mapped_column(ForeignKey("consent.id"), index=True)
    corpus_id: Mapped[int | None] = mapped_column(ForeignKey("corpus.id"))

    # What was said. `transcript` derives from the shown text, its edit, or a reviewer's correction.
    shown_text: Mapped[str]
    edited_text: Mapped[str | None]
    transcript: Mapped[str]

    # The bytes as they arrived, which are never changed. A trim is two offsets into them.
    original_key: Mapped[str]
    original_sha256: Mapped[str] = mapped_column(index=True)
    codec: Mapped[str | None]
    trim_start_ms: Mapped[int] = mapped_column(default=0)
    trim_end_ms: Mapped[int | None]

    # The derived audio, which can be made again. Empty until the recording has been processed.
    audio_key: Mapped[str | None]
    audio_sha256: Mapped[str | None] = mapped_column(index=True)
    sample_count: Mapped[int] = mapped_column(default=0)
    duration_ms: Mapped[int] = mapped_column(default=0)
    flags: Mapped[list[str]] = mapped_column(default=list)
    measures: Mapped[dict[str, Any]] = mapped_column(default=dict)
    # Why a broken recording could not be read.
    problem: Mapped[str | None]

    speaker: Mapped[Speaker] = relationship()

    @property
    def text(self) -> str:
        """What the speaker set out to read."""
        return self.edited_text or self.shown_text


class Tally(Base):
    """How much each speaker has recorded, so that no page has to add the recordings up.

    Triggers on `recording` keep it exact. Deleted recordings are not counted, and a row may hold zeros.
    """

    __tablename__ = "tally"

    speaker_id: Mapped[uuid.UUID] = mapped_column(
        ForeignKey("speaker.id", ondelete="CASCADE"), primary_key=True
    )
    variety: Mapped[Variety] = mapped_column(primary_key=True)
    status: Mapped[Status] = mapped_column(primary_key=True)
    recordings: Mapped[int]
    duration_ms: Mapped[int]


class PoolEntry(Base):
    """An approved prompt in one of the pools that it serves, so that the least recorded are one index away.

    Triggers on `prompt`, `prompt_dialect` and `recording` keep it.
    """

    __tablename__ = "pool_entry"
    __table_args__ = (Index(None, "pool", "recordings", "lot"),)

    prompt_id: Mapped[int] = mapped_column(ForeignKey("prompt.id", ondelete="CASCADE"), primary_key=True)
    # A dialect's code, or a formal variety.
    pool: Mapped[str] = mapped_column(primary_key=True)
    # Those that are accepted or may yet be.
    recordings: Mapped[int]
    # A random number that orders equals, since a file's prompts tend to come topic by topic.
    lot: Mapped[float]


class Skip(Base):
    """A prompt that a speaker does not want to be offered again."""

    __tablename__ = "skip"

    speaker_id: Mapped[uuid.UUID] = mapped_column(
        ForeignKey("speaker.id", ondelete="CASCADE"), primary_key=True
    )
    prompt_id: Mapped[int] = mapped_column(
        ForeignKey("prompt.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    reason: Mapped[str]


class SealKey(Base):
    """The campaign's one secret for `seals`."""

    __tablename__ = "seal_key"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    secret: Mapped[str]
