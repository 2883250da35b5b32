"""Publishing a release, and trying one out."""

import uuid

from sqlalchemy import text
from sqlalchemy.orm import Session

from karawan.accounts import consent
from karawan.core.database import now
from karawan.core.storage import Storage
from karawan.errors import Conflict
from karawan.releases import checking, freezing, summary
from karawan.releases.models import Release, SpeakerSplit


def publish(session: Session, storage: Storage, release: Release) -> None:
    """Freeze a release in the caller's transaction, so that it appears whole or not at all."""
    splits = freezing.freeze(session, release)
    if not summary.of(release).total.recordings:
        raise Conflict("There are no accepted recordings that this release may hold.")
    checking.check_rest(session, storage, release.id)
    for speaker_id, split in splits.items():
        session.merge(SpeakerSplit(speaker_id=speaker_id, split=split, mended_from=None))
    release.published_at = now()
    # Evaluation joins these rows at once, sooner than autovacuum would tell the planner of them.
    session.execute(text("ANALYZE release_item"))


def rehearse(session: Session, train_share: float, other_voices: bool) -> summary.Summary:
    """Cut a release and undo it, so that a preview cannot differ from the real thing."""
    licence = consent.current_form(session).licence
    release = Release(
        version=str(uuid.uuid4()), licence=licence, train_share=train_share, other_voices=other_voices
    )
    with session.begin_nested() as attempt:
        session.add(release)
        session.flush()
        freezing.freeze(session, release)
        result = summary.of(release)
        attempt.rollback()
    return result
