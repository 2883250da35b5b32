from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from karawan.core.database import Base, CreatedAt, Serial
from karawan.taxonomy.models import Dialect, Variety


class Origin:
    """Where some text came from, and whom it is for. The dialect's country owns it."""

    dialect_code: Mapped[str] = mapped_column(ForeignKey("dialect.code"))
    variety: Mapped[Variety]
    source: Mapped[str]
    # None for text that the team wrote or owns, which then takes the release's licence.
    licence: Mapped[str | None]
    # True only with the importer's statement that the chats' owners gave their permission.
    is_chat: Mapped[bool] = mapped_column(default=False)
    # From `screening.counts`.
    counts: Mapped[dict[str, Any]] = mapped_column(default=dict)
    created_at: Mapped[CreatedAt]

    def count(self, fate: str) -> int:
        return sum(self.counts.get(fate, {}).values())

    @property
    def size(self) -> int:
        """How many prompts it brings to its dialect."""
        return sum(self.count(fate) for fate in self.counts if fate != "dropped")


class Draft(Origin, Base):
    """A cleaned file that a lead is previewing. It goes when it is committed or discarded, or after a day."""

    __tablename__ = "prompt_draft"

    id: Mapped[Serial]
    # Prompts after this one came too late for the preview's search for duplicates.
    newest_prompt_id: Mapped[int]
    created_by: Mapped[int] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"))

    dialect: Mapped[Dialect] = relationship(lazy="joined", innerjoin=True)


class DraftPage(Base):
    """One screen of a draft's lines, as compressed JSON."""

    __tablename__ = "prompt_draft_page"

    draft_id: Mapped[int] = mapped_column(ForeignKey("prompt_draft.id", ondelete="CASCADE"), primary_key=True)
    fate: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    lines: Mapped[bytes]


class Objection(StrEnum):
    """Why a speaker or a reviewer reports a prompt, or a lead rejects one."""

    MISTAKE = "mistake"
    OFFENSIVE = "offensive"
    POLITICAL = "political"
    NOT_DIALECT = "not_dialect"
    PERSONAL_DATA = "personal_data"


class Batch(Origin, Base):
    """The prompts that came from one file."""

    __tablename__ = "batch"

    id: Mapped[Serial]
    created_by: Mapped[int | None] = mapped_column(ForeignKey("account.id", ondelete="SET NULL"))
    undone_at: Mapped[datetime | None]

    dialect: Mapped[Dialect] = relationship(lazy="joined", innerjoin=True)


class PromptStatus(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    REJECTED = "rejected"
    SUSPENDED = "suspended"
    # Its batch was undone after it was served. The row stays for takes that are still on a phone.
    RETIRED = "retired"


class Prompt(Base):
    """A sentence to read. Each country has its own row for it, so no lead can change another's."""

    __tablename__ = "prompt"
    __table_args__ = (
        Index(None, "batch_id", "status", "id"),
        Index(None, "duplicate_key", postgresql_using="hash"),
        Index("prompt_held_idx", "batch_id", "id", postgresql_where=text("hold_reason IS NOT NULL")),
        Index("prompt_untagged_idx", "id", postgresql_where=text("domain_code IS NULL")),
    )

    id: Mapped[Serial]
    batch_id: Mapped[int] = mapped_column(ForeignKey("batch.id", ondelete="CASCADE"))
    text: Mapped[str]
    duplicate_key: Mapped[str]
    variety: Mapped[Variety]
    status: Mapped[PromptStatus] = mapped_column(default=PromptStatus.PENDING)
    # A key of `cleaning.REASONS`, until a person has decided.
    hold_reason: Mapped[str | None]
    rejection_reason: Mapped[str | None]
    # When it was last approved. From then on a phone may hold it, whatever its status.
    approved_at: Mapped[datetime | None]
    domain_code: Mapped[str | None] = mapped_column(ForeignKey("domain.code"))


class PromptDialect(Base):
    """A dialect that a prompt serves. MSA and Classical prompts serve all, and have no rows here."""

    __tablename__ = "prompt_dialect"
    __table_args__ = (Index(None, "shared_by", postgresql_where=text("shared_by IS NOT NULL")),)

    dialect_code: Mapped[str] = mapped_column(ForeignKey("dialect.code"), primary_key=True)
    prompt_id: Mapped[int] = mapped_column(
        ForeignKey("prompt.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    # The later batch that brought the same sentence for this dialect, if that is how the row came.
    shared_by: Mapped[int | None] = mapped_column(ForeignKey("batch.id", ondelete="CASCADE"))


class PromptReport(Base):
    """A speaker's or reviewer's word that a prompt is unfit."""

    __tablename__ = "prompt_report"
    __table_args__ = (
        UniqueConstraint("prompt_id", "user_id"),
        Index("prompt_report_open_idx", "prompt_id", postgresql_where=text("is_open")),
    )

    id: Mapped[Serial]
    prompt_id: Mapped[int] = mapped_column(ForeignKey("prompt.id", ondelete="CASCADE"))
    user_id: Mapped[int] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"), index=True)
    reason: Mapped[str]
    # Until a lead decides.
    is_open: Mapped[bool] = mapped_column(default=True)
    created_at: Mapped[CreatedAt]
