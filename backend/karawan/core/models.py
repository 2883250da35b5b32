from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, Index, func
from sqlalchemy.orm import Mapped, mapped_column

from karawan.core.database import Base, CreatedAt, Serial


class Queue(StrEnum):
    """Each queue has workers of its own, so that an evaluation never holds up a fresh take."""

    AUDIO = "audio"
    DEFAULT = "default"
    GPU = "gpu"


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class Job(Base):
    __tablename__ = "job"
    __table_args__ = (Index(None, "state", "id"),)

    id: Mapped[Serial]
    kind: Mapped[str] = mapped_column(index=True)
    arguments: Mapped[dict[str, Any]]
    queue: Mapped[Queue]
    parent_id: Mapped[int | None] = mapped_column(ForeignKey("job.id", ondelete="SET NULL"), index=True)
    state: Mapped[JobState] = mapped_column(default=JobState.QUEUED)
    done: Mapped[int] = mapped_column(default=0)
    total: Mapped[int | None]
    attempts: Mapped[int] = mapped_column(default=0)
    error: Mapped[str | None]
    due_at: Mapped[datetime] = mapped_column(server_default=func.now())
    created_at: Mapped[CreatedAt]
    finished_at: Mapped[datetime | None]

    @property
    def is_open(self) -> bool:
        return self.state in (JobState.QUEUED, JobState.RUNNING)


class Allowance(Base):
    """How often something was done in the current window of a rate limit."""

    __tablename__ = "allowance"

    key: Mapped[str] = mapped_column(primary_key=True)
    used: Mapped[int]
    resets_at: Mapped[datetime]


class StoredOptions(Base):
    """One group of campaign settings, as an admin last saved it."""

    __tablename__ = "options"

    name: Mapped[str] = mapped_column(primary_key=True)
    values: Mapped[dict[str, Any]]
