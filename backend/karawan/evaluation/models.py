from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from karawan.core.database import Base, CreatedAt, Serial
from karawan.core.models import Job
from karawan.releases.models import Split, Subset


class Recognizer(Base):
    """Everything that decides what a model writes for a given audio."""

    __tablename__ = "recognizer"
    __table_args__ = (
        UniqueConstraint(
            "model", "revision", "engine", "precision", "decoding", name="recognizer_identity_key"
        ),
    )

    id: Mapped[Serial]
    model: Mapped[str]
    revision: Mapped[str]
    engine: Mapped[str]
    precision: Mapped[str]
    decoding: Mapped[dict[str, Any]]


class Hypothesis(Base):
    """A model's raw output. It is kept by the audio's checksum, so every release shares it."""

    __tablename__ = "hypothesis"

    recognizer_id: Mapped[int] = mapped_column(ForeignKey("recognizer.id"), primary_key=True)
    audio_sha256: Mapped[str] = mapped_column(primary_key=True, index=True)
    text: Mapped[str]


class Evaluation(Base):
    """One model on one split of one release."""

    __tablename__ = "evaluation"
    __table_args__ = (UniqueConstraint("release_id", "model", "split"),)

    id: Mapped[Serial]
    release_id: Mapped[int] = mapped_column(ForeignKey("release.id", ondelete="CASCADE"))
    model: Mapped[str]
    split: Mapped[Split]
    job_id: Mapped[int | None] = mapped_column(ForeignKey("job.id", ondelete="SET NULL"))
    created_at: Mapped[CreatedAt]

    # Known once it has run.
    recognizer_id: Mapped[int | None] = mapped_column(ForeignKey("recognizer.id"))
    release_revision: Mapped[int | None]
    device: Mapped[str | None]
    normalizer: Mapped[str | None]
    failed_clips: Mapped[int] = mapped_column(default=0)
    finished_at: Mapped[datetime | None]

    job: Mapped[Job | None] = relationship()
    recognizer: Mapped[Recognizer | None] = relationship()
    scores: Mapped[list["Score"]] = relationship(cascade="all, delete-orphan", order_by="Score.country")


class Score(Base):
    """The counts behind a published figure. They name no speaker, so they outlive a withdrawal."""

    __tablename__ = "score"

    evaluation_id: Mapped[int] = mapped_column(
        ForeignKey("evaluation.id", ondelete="CASCADE"), primary_key=True
    )
    subset: Mapped[Subset] = mapped_column(primary_key=True)
    country: Mapped[str] = mapped_column(primary_key=True)
    clips: Mapped[int]
    word_errors: Mapped[int]
    words: Mapped[int]
    character_errors: Mapped[int]
    characters: Mapped[int]
