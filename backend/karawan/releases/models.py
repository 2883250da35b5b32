import uuid
from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from karawan.accounts.models import AgeGroup, Gender
from karawan.core.database import Base, CreatedAt, Serial
from karawan.core.models import Job
from karawan.taxonomy.models import Variety


class Split(StrEnum):
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"


class Subset(StrEnum):
    DIALECTAL = "dialectal"
    ACCENTED = "accented"
    NOISE = "noise"


class Release(Base):
    """Nothing outside its own build sees a release until `published_at` is set."""

    __tablename__ = "release"

    id: Mapped[Serial]
    version: Mapped[str] = mapped_column(unique=True)
    # Starts at 0. Only a withdrawal raises it.
    revision: Mapped[int] = mapped_column(default=0)
    licence: Mapped[str]
    job_id: Mapped[int | None] = mapped_column(ForeignKey("job.id", ondelete="SET NULL"))
    created_at: Mapped[CreatedAt]
    published_at: Mapped[datetime | None]

    job: Mapped[Job | None] = relationship()


class SpeakerSplit(Base):
    """The split that a speaker was given, which holds in every later release."""

    __tablename__ = "speaker_split"

    speaker_id: Mapped[uuid.UUID] = mapped_column(
        ForeignKey("speaker.id", ondelete="CASCADE"), primary_key=True
    )
    split: Mapped[Split]


class ReleaseItem(Base):
    """A frozen copy of all that a release says of one recording. It refers to no row that can change."""

    __tablename__ = "release_item"

    release_id: Mapped[int] = mapped_column(ForeignKey("release.id", ondelete="CASCADE"), primary_key=True)
    recording_id: Mapped[uuid.UUID] = mapped_column(primary_key=True, index=True)
    speaker_id: Mapped[uuid.UUID] = mapped_column(index=True)
    text: Mapped[str]
    country: Mapped[str]
    dialect: Mapped[str]
    variety: Mapped[Variety]
    domain: Mapped[str | None]
    subset: Mapped[Subset]
    split: Mapped[Split]
    # Empty where the speaker gave none, or where their group is too small to show.
    gender: Mapped[Gender | None]
    age_group: Mapped[AgeGroup | None]
    licence: Mapped[str]
    audio_key: Mapped[str]
    sha256: Mapped[str]
    sample_count: Mapped[int]


class Exclusion(Base):
    """Why a recording is not in a release."""

    __tablename__ = "release_exclusion"

    release_id: Mapped[int] = mapped_column(ForeignKey("release.id", ondelete="CASCADE"), primary_key=True)
    recording_id: Mapped[uuid.UUID] = mapped_column(primary_key=True)
    reason: Mapped[str]
