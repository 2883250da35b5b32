from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Index, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from karawan.core.database import Base, CreatedAt, Serial
from karawan.core.models import Job


class Review(StrEnum):
    """Why a person is asked for a prompt's domain."""

    UNSURE = "unsure"
    REFUSED = "refused"
    INVALID = "invalid"
    # A confident tag, drawn at random to measure the model.
    SAMPLE = "sample"


class Answer(Base):
    """What a model said of one text. It outlives the prompt, so that no text is paid for twice."""

    __tablename__ = "tagging_answer"

    id: Mapped[Serial]
    text_sha256: Mapped[str]
    model: Mapped[str]
    # The primary domain first. It is empty where `problem` says why.
    domains: Mapped[list[str]] = mapped_column(default=list)
    confidence: Mapped[float | None]
    reason: Mapped[str | None]
    justification: Mapped[str | None]
    problem: Mapped[Review | None]
    created_at: Mapped[CreatedAt]

    __table_args__ = (Index(None, "text_sha256", "model", unique=True),)


class Tag(Base):
    """A prompt's domains. Its `domain_code` is the first of the person's, or else of a confident model's."""

    __tablename__ = "tag"
    __table_args__ = (
        Index(
            "tag_to_review_idx", "prompt_id", postgresql_where=text("review IS NOT NULL AND labels IS NULL")
        ),
        Index("tag_labelled_idx", "prompt_id", postgresql_where=text("labels IS NOT NULL")),
    )

    prompt_id: Mapped[int] = mapped_column(ForeignKey("prompt.id", ondelete="CASCADE"), primary_key=True)
    answer_id: Mapped[int | None] = mapped_column(ForeignKey("tagging_answer.id"))
    review: Mapped[Review | None]
    # A person's domains, which no model overwrites.
    labels: Mapped[list[str] | None]
    labelled_by: Mapped[int | None] = mapped_column(ForeignKey("account.id", ondelete="SET NULL"))
    labelled_at: Mapped[datetime | None]


class TaggingRun(Base):
    """One press of the button. Its count of tokens holds across restarts."""

    __tablename__ = "tagging_run"

    id: Mapped[Serial]
    # None for all countries.
    countries: Mapped[list[str] | None]
    token_cap: Mapped[int]
    tokens_used: Mapped[int] = mapped_column(default=0)
    reached_cap: Mapped[bool] = mapped_column(default=False)
    job_id: Mapped[int | None] = mapped_column(ForeignKey("job.id", ondelete="SET NULL"))
    created_at: Mapped[CreatedAt]

    job: Mapped[Job | None] = relationship()
