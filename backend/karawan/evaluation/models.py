from datetime import datetime
from typing import Annotated, Any

from sqlalchemy import CheckConstraint, Double, ForeignKey, Integer, UniqueConstraint
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, composite, mapped_column, relationship

from karawan.core.database import Base, CreatedAt, Serial
from karawan.releases.models import Release, Split
from karawan.scoring.estimates import Estimate

RecognizerKey = Annotated[int, mapped_column(ForeignKey("recognizer.id"), primary_key=True)]
EvaluationKey = Annotated[
    int, mapped_column(ForeignKey("evaluation.id", ondelete="CASCADE"), primary_key=True)
]
TextKey = Annotated[str, mapped_column(primary_key=True)]


class Baseline(Base):
    """A model that admins chose for every new release."""

    __tablename__ = "baseline"

    model: Mapped[TextKey]
    on_dev: Mapped[bool] = mapped_column(default=False)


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
    parameters: Mapped[int | None]


class Hypothesis(Base):
    """A model's raw output. It is kept by the audio's checksum, so every release shares it."""

    __tablename__ = "hypothesis"

    recognizer_id: Mapped[RecognizerKey]
    audio_sha256: Mapped[str] = mapped_column(primary_key=True, index=True)
    text: Mapped[str]
    looped: Mapped[bool] = mapped_column(default=False)
    device: Mapped[str | None]


class Efficiency(Base):
    """Running sums of what a model cost on one kind of device: clip by clip, and in batches."""

    __tablename__ = "efficiency"

    recognizer_id: Mapped[RecognizerKey]
    device: Mapped[TextKey]
    model_bytes: Mapped[int]
    single_clips: Mapped[int] = mapped_column(default=0)
    single_audio_s: Mapped[float] = mapped_column(default=0)
    single_wall_s: Mapped[float] = mapped_column(default=0)
    single_peak_bytes: Mapped[int] = mapped_column(default=0)
    batched_audio_s: Mapped[float] = mapped_column(default=0)
    batched_wall_s: Mapped[float] = mapped_column(default=0)


class OutsideSet(Base):
    """A test set that was made elsewhere."""

    __tablename__ = "outside_set"

    id: Mapped[Serial]
    name: Mapped[str] = mapped_column(unique=True)
    normalizer: Mapped[str]
    clips: Mapped[int]
    seconds: Mapped[float]
    speakers: Mapped[int | None]
    # The manifest's fields by which results can be broken down.
    fields: Mapped[list[str]]
    folder: Mapped[str]
    created_at: Mapped[CreatedAt]


class OutsideClip(Base):
    __tablename__ = "outside_clip"

    set_id: Mapped[int] = mapped_column(ForeignKey("outside_set.id", ondelete="CASCADE"), primary_key=True)
    line: Mapped[int] = mapped_column(primary_key=True)
    # As the manifest gave it, with any offset.
    path: Mapped[str]
    sha256: Mapped[str] = mapped_column(index=True)
    sample_count: Mapped[int]
    text: Mapped[str]
    speaker: Mapped[str]
    labels: Mapped[dict[str, Any]]


class Evaluation(Base):
    """One model on one split of a release, or on an outside set."""

    __tablename__ = "evaluation"
    __table_args__ = (
        UniqueConstraint(
            *("release_id", "split", "set_id", "model", "uploaded"),
            name="evaluation_identity_key",
            postgresql_nulls_not_distinct=True,
        ),
        CheckConstraint("(release_id IS NULL) <> (set_id IS NULL)", name="evaluation_target_check"),
    )

    id: Mapped[Serial]
    release_id: Mapped[int | None] = mapped_column(ForeignKey("release.id", ondelete="CASCADE"))
    split: Mapped[Split | None]
    set_id: Mapped[int | None] = mapped_column(ForeignKey("outside_set.id", ondelete="CASCADE"))
    model: Mapped[str]
    uploaded: Mapped[bool] = mapped_column(default=False)
    job_id: Mapped[int | None] = mapped_column(ForeignKey("job.id", ondelete="SET NULL"))
    # The parts of a large run that workers have yet to finish.
    shares_left: Mapped[list[int]] = mapped_column(ARRAY(Integer), default=list)
    created_at: Mapped[CreatedAt]

    # These describe the published scores, and change only together with them.
    recognizer_id: Mapped[int | None] = mapped_column(ForeignKey("recognizer.id"))
    release_revision: Mapped[int | None]
    devices: Mapped[list[str]] = mapped_column(default=list)
    normalizer: Mapped[str | None]
    failed_clips: Mapped[int] = mapped_column(default=0)
    looped_clips: Mapped[int] = mapped_column(default=0)
    finished_at: Mapped[datetime | None]

    release: Mapped[Release | None] = relationship()
    outside_set: Mapped[OutsideSet | None] = relationship()
    recognizer: Mapped[Recognizer | None] = relationship()


def _estimate(name: str) -> Any:
    spread = (mapped_column(f"{name}_{part}", Double, nullable=True) for part in ("error", "freedom"))
    return composite(Estimate, mapped_column(f"{name}_value", Double, nullable=False), *spread)


class Score(Base):
    """A published figure. It names no speaker, so it outlives a withdrawal. See `groups.Group`."""

    __tablename__ = "score"

    evaluation_id: Mapped[EvaluationKey]
    subset: Mapped[TextKey]
    field: Mapped[TextKey]
    value: Mapped[TextKey]
    wer: Mapped[Estimate] = _estimate("wer")
    cer: Mapped[Estimate] = _estimate("cer")
    clips: Mapped[int]
    speakers: Mapped[int | None]


class SpeakerScore(Base):
    """One speaker's counts, by which two models are compared in pairs."""

    __tablename__ = "speaker_score"

    evaluation_id: Mapped[EvaluationKey]
    subset: Mapped[TextKey]
    country: Mapped[TextKey]
    speaker: Mapped[TextKey]
    clips: Mapped[int]
    word_errors: Mapped[int]
    words: Mapped[int]
    character_errors: Mapped[int]
    characters: Mapped[int]
    # The audio that was counted, by which an erasure finds the row.
    audio_sha256s: Mapped[list[str]]


class Confusion(Base):
    """How often a word or a letter was written for another. An empty `dialect` stands for all of them."""

    __tablename__ = "confusion"

    evaluation_id: Mapped[EvaluationKey]
    dialect: Mapped[TextKey]
    unit: Mapped[TextKey]
    rank: Mapped[int] = mapped_column(primary_key=True)
    said: Mapped[str]
    written: Mapped[str]
    times: Mapped[int]


class WorstClip(Base):
    """A recording that a model got most wrong, with both texts in their scoring form."""

    __tablename__ = "worst_clip"

    evaluation_id: Mapped[EvaluationKey]
    dialect: Mapped[TextKey]
    rank: Mapped[int] = mapped_column(primary_key=True)
    audio_sha256: Mapped[str] = mapped_column(index=True)
    audio_key: Mapped[str]
    said: Mapped[str]
    written: Mapped[str]
