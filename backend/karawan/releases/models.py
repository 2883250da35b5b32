import uuid
from datetime import UTC, date, datetime
from enum import StrEnum
from typing import Any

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
    # The part of each country's dialectal speech that goes to train, from 0 to 1.
    train_share: Mapped[float] = mapped_column(default=0)
    # Whether the noise subset takes recordings in which another voice is heard.
    other_voices: Mapped[bool] = mapped_column(default=False)
    # A `summary.Summary` of the present revision, so that no page has to add the items up.
    summary: Mapped[dict[str, Any]] = mapped_column(default=dict)
    job_id: Mapped[int | None] = mapped_column(ForeignKey("job.id", ondelete="SET NULL"))
    created_at: Mapped[CreatedAt]
    published_at: Mapped[datetime | None]
    revised_at: Mapped[datetime | None]

    job: Mapped[Job | None] = relationship()

    @property
    def published_on(self) -> date:
        assert self.published_at
        return self.published_at.astimezone(UTC).date()


class Preview(Base):
    """What a release would hold if it were cut now. Only the latest is kept."""

    __tablename__ = "release_preview"

    id: Mapped[Serial]
    train_share: Mapped[float]
    other_voices: Mapped[bool]
    summary: Mapped[dict[str, Any]] = mapped_column(default=dict)
    job_id: Mapped[int] = mapped_column(ForeignKey("job.id", ondelete="CASCADE"))
    created_at: Mapped[CreatedAt]

    job: Mapped[Job] = relationship()


class SpeakerSplit(Base):
    """The split that a speaker was given, which holds in every later release."""

    __tablename__ = "speaker_split"

    speaker_id: Mapped[uuid.UUID] = mapped_column(
        ForeignKey("speaker.id", ondelete="CASCADE"), primary_key=True
    )
    split: Mapped[Split]
    # Set by a merge of two speakers from different splits, until a release has said so.
    mended_from: Mapped[Split | None]


class ReleaseItem(Base):
    """A frozen copy of all that a release says of one recording. It refers to no row that can change."""

    __tablename__ = "release_item"

    release_id: Mapped[int] = mapped_column(ForeignKey("release.id", ondelete="CASCADE"), primary_key=True)
    recording_id: Mapped[uuid.UUID] = mapped_column(primary_key=True, index=True)
    speaker_id: Mapped[uuid.UUID] = mapped_column(index=True)
    text: Mapped[str]
    text_key: Mapped[str] = mapped_column(default="")
    # Whether this sentence is in both dev and test.
    text_overlap: Mapped[bool] = mapped_column(default=False)
    country: Mapped[str]
    dialect: Mapped[str]
    variety: Mapped[Variety]
    domain: Mapped[str | None]
    subset: Mapped[Subset]
    split: Mapped[Split]
    noise_reasons: Mapped[list[str]] = mapped_column(default=list)
    # Empty where the speaker gave none, or where their group is too small to show.
    gender: Mapped[Gender | None]
    age_group: Mapped[AgeGroup | None]

    # The terms that the audio came under: a consent form's, or those of the corpus named by `source`.
    licence: Mapped[str]
    consent_version: Mapped[int | None]
    allows_synthesis: Mapped[bool] = mapped_column(default=False)
    source: Mapped[str | None]
    # Empty for the team's own text.
    text_source: Mapped[str | None]
    text_licence: Mapped[str | None]

    audio_key: Mapped[str]
    sha256: Mapped[str]
    sample_count: Mapped[int]
    # What audio at its full rate is made from.
    original_key: Mapped[str] = mapped_column(default="")
    original_sha256: Mapped[str] = mapped_column(default="")
    trim_start_ms: Mapped[int] = mapped_column(default=0)
    trim_end_ms: Mapped[int | None]


class Exclusion(Base):
    """Why a recording is not in a release. `reason` is a key of `eligibility.EXCLUSIONS`."""

    __tablename__ = "release_exclusion"

    release_id: Mapped[int] = mapped_column(ForeignKey("release.id", ondelete="CASCADE"), primary_key=True)
    recording_id: Mapped[uuid.UUID] = mapped_column(primary_key=True)
    speaker_id: Mapped[uuid.UUID] = mapped_column(index=True)
    reason: Mapped[str]


class CheckedAudio(Base):
    """A file that an unfinished build has found sound, and need not read again when it resumes."""

    __tablename__ = "release_checked_audio"

    release_id: Mapped[int] = mapped_column(ForeignKey("release.id", ondelete="CASCADE"), primary_key=True)
    recording_id: Mapped[uuid.UUID] = mapped_column(
        ForeignKey("recording.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    sha256: Mapped[str] = mapped_column(primary_key=True)
