from enum import StrEnum

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from karawan.core.database import Base, CreatedAt, Serial
from karawan.taxonomy.models import Variety


class Batch(Base):
    """The prompts that came from one file."""

    __tablename__ = "batch"

    id: Mapped[Serial]
    dialect_code: Mapped[str] = mapped_column(ForeignKey("dialect.code"))
    variety: Mapped[Variety]
    source: Mapped[str]
    # None for text that the team wrote or owns, which then takes the release's licence.
    licence: Mapped[str | None]
    created_by: Mapped[int | None] = mapped_column(ForeignKey("account.id", ondelete="SET NULL"))
    created_at: Mapped[CreatedAt]


class PromptStatus(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    REJECTED = "rejected"
    SUSPENDED = "suspended"


class Prompt(Base):
    __tablename__ = "prompt"
    __table_args__ = (UniqueConstraint("duplicate_key", "variety"),)

    id: Mapped[Serial]
    batch_id: Mapped[int] = mapped_column(ForeignKey("batch.id", ondelete="CASCADE"), index=True)
    text: Mapped[str]
    duplicate_key: Mapped[str]
    variety: Mapped[Variety]
    status: Mapped[PromptStatus] = mapped_column(default=PromptStatus.PENDING)
    domain_code: Mapped[str | None] = mapped_column(ForeignKey("domain.code"))


class PromptDialect(Base):
    """A dialect that a prompt serves. MSA and Classical prompts serve all, and have no rows here."""

    __tablename__ = "prompt_dialect"

    dialect_code: Mapped[str] = mapped_column(ForeignKey("dialect.code"), primary_key=True)
    prompt_id: Mapped[int] = mapped_column(
        ForeignKey("prompt.id", ondelete="CASCADE"), primary_key=True, index=True
    )


class PromptReport(Base):
    """A speaker's or reviewer's word that a prompt is unfit."""

    __tablename__ = "prompt_report"
    __table_args__ = (UniqueConstraint("prompt_id", "user_id"),)

    id: Mapped[Serial]
    prompt_id: Mapped[int] = mapped_column(ForeignKey("prompt.id", ondelete="CASCADE"))
    user_id: Mapped[int] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"), index=True)
    reason: Mapped[str]
    created_at: Mapped[CreatedAt]
