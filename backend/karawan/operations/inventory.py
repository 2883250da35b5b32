"""The audio files that the database says exist."""

from sqlalchemy import CompoundSelect, select, union
from sqlalchemy.orm import Session

from karawan.recordings.models import Recording
from karawan.releases.models import ReleaseItem


def expected_audio(session: Session) -> dict[str, str]:
    """Return the checksum of each, by key."""
    kept = Recording.deleted_at.is_(None)
    files: CompoundSelect[str, str] = union(
        select(Recording.original_key, Recording.original_sha256).where(kept),
        select(Recording.audio_key, Recording.audio_sha256).where(kept, Recording.audio_key.is_not(None)),
        select(ReleaseItem.audio_key, ReleaseItem.sha256),
        select(ReleaseItem.original_key, ReleaseItem.original_sha256),
    )
    return dict(session.execute(files).all())
