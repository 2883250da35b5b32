from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from karawan.core.database import Base, CreatedAt, Serial
from karawan.core.models import Job


class Removal(Base):
    """All that is left of a withdrawal: the random ids by which others can find what to delete."""

    __tablename__ = "removal"

    id: Mapped[Serial]
    speaker_ids: Mapped[list[str]]
    recording_ids: Mapped[list[str]] = mapped_column(default=list)
    # For each version that held the voice, the first revision that does not.
    revisions: Mapped[dict[str, Any]] = mapped_column(default=dict)
    # The countries whose archives held it.
    countries: Mapped[list[str]] = mapped_column(default=list)
    job_id: Mapped[int | None] = mapped_column(ForeignKey("job.id", ondelete="SET NULL"), index=True)
    withdrawn_at: Mapped[CreatedAt]
    # When an admin said that those who hold a copy had been told.
    told_at: Mapped[datetime | None]

    job: Mapped[Job | None] = relationship(lazy="joined")
