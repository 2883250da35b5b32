"""Removing what evaluations hold of a withdrawn voice."""

from collections.abc import Collection

from sqlalchemy import delete, exists, func, select
from sqlalchemy.orm import Session

from karawan.evaluation.models import Evaluation, Hypothesis, Score, SpeakerScore, WorstClip
from karawan.evaluation.targets import is_among

_LOCK = func.hashtextextended("evaluation erasure", 0)


def forget(session: Session, audio_sha256s: Collection[str]) -> None:
    """Delete the hypotheses of this audio, and every row that counts it by speaker or quotes it.

    Call it in the transaction that removes the audio from its releases, or after that one: a run in
    flight then writes nothing more about it. Published scores name nobody, and stay.
    """
    session.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    for table in (Hypothesis, WorstClip):
        session.execute(delete(table).where(is_among(table.audio_sha256, audio_sha256s)))
    # `&&` would compare every checksum with every other.
    counted = func.unnest(SpeakerScore.audio_sha256s).column_valued()
    session.execute(
        delete(SpeakerScore).where(exists(select(counted).where(is_among(counted, audio_sha256s))))
    )


def forget_demographics(session: Session, release_id: int) -> None:
    """Delete a release's scores by age and gender, whose counts could give away what it now hides."""
    own = Score.evaluation_id.in_(select(Evaluation.id).filter_by(release_id=release_id))
    session.execute(delete(Score).where(own, Score.field.in_(["gender", "age_group"])))


def hold_off(session: Session) -> None:
    """Wait for any erasure under way, and keep others waiting until this transaction ends.

    A writer calls this first, and only then reads which audio is still there.
    """
    session.execute(select(func.pg_advisory_xact_lock_shared(_LOCK)))
