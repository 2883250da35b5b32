from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from karawan.core.database import Base, Serial
from karawan.core.models import Job


class Kind(StrEnum):
    """Each is also the name of the job that works it out."""

    SUMMARY = "summary"
    SEMANTICS = "semantics"


class Analysis(Base):
    """The last result of a heavy analysis. It holds no sentence, and can always be worked out again."""

    __tablename__ = "analysis"
    __table_args__ = (UniqueConstraint("source", "kind"),)

    id: Mapped[Serial]
    source: Mapped[str]
    kind: Mapped[Kind]
    job_id: Mapped[int | None] = mapped_column(ForeignKey("job.id", ondelete="SET NULL"))

    # Empty until the first run ends. The result is current while the source has this fingerprint.
    result: Mapped[dict[str, Any] | None]
    fingerprint: Mapped[str | None]
    computed_at: Mapped[datetime | None]

    job: Mapped[Job | None] = relationship()


class ChangeCount(Base):
    """How many transactions have changed what the live statistics read. Triggers keep the count.

    Only the sum means anything. Each database connection counts in its own row, so that no upload or
    verdict ever waits for another. A sequence would not do: it moves before the change is committed.
    """

    __tablename__ = "change_count"

    connection: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    changes: Mapped[int]
