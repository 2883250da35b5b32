import uuid

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from karawan.core.database import take_turn
from karawan.core.jobs import Run
from karawan.errors import UserError
from karawan.recordings import files
from karawan.recordings.models import Recording, Status


def derive(run: Run, recording_id: str) -> None:
    """Make the audio that reviewers hear from the bytes that were uploaded, and flag its faults."""
    storage = run.context.storage
    with run.context.transaction() as session:
        recording = session.get(Recording, uuid.UUID(recording_id), with_for_update=True)
        if recording is None or recording.deleted_at or recording.status is not Status.PROCESSING:
            return
        original = storage.get(recording.original_key)
        try:
            derived = files.derive(original, recording.trim_start_ms, recording.trim_end_ms)
        except UserError as error:
            recording.status, recording.problem = Status.BROKEN, str(error)
            return
        is_copy = _is_copy(session, recording, files.checksum(derived.flac))
        files.attach(storage, recording, derived)
        if is_copy:
            recording.flags = [*recording.flags, "duplicate"]


def _is_copy(session: Session, recording: Recording, audio_sha256: str) -> bool:
    """Say whether a processed recording, anyone's, came from the same bytes or has the same samples."""
    # Two workers with a copy each would otherwise both find nothing.
    take_turn(session, f"audio {recording.original_sha256}")
    same = (Recording.original_sha256 == recording.original_sha256) | (Recording.audio_sha256 == audio_sha256)
    other = exists().where(same, Recording.audio_key.is_not(None), Recording.deleted_at.is_(None))
    return session.scalars(select(other)).one()
