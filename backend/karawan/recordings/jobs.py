import uuid

from karawan.core.jobs import Run
from karawan.errors import UserError
from karawan.recordings import files
from karawan.recordings.models import Recording, Status


def derive(run: Run, recording_id: str) -> None:
    """Make the audio that reviewers hear from the bytes that were uploaded."""
    storage = run.context.storage
    with run.context.transaction() as session:
        recording = session.get(Recording, uuid.UUID(recording_id), with_for_update=True)
        if recording is None or recording.status is not Status.PROCESSING:
            return
        original = storage.get(recording.original_key)
        try:
            derived = files.derive(original, recording.trim_start_ms, recording.trim_end_ms)
        except UserError:
            recording.status = Status.BROKEN
        else:
            files.attach(storage, recording, derived)
