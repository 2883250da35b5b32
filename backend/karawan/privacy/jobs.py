import uuid

from sqlalchemy import select

from karawan.core.jobs import Run
from karawan.privacy import identity
from karawan.recordings import uploads
from karawan.recordings.models import Recording
from karawan.releases import versions
from karawan.releases.models import ReleaseItem


def erase_files(run: Run, folders: list[str]) -> None:
    for folder in folders:
        run.context.storage.delete_under(folder)


def erase_recording(run: Run, recording_id: str) -> None:
    """Erase the files of a take that its speaker deleted, unless a release or another take holds them.

    The row stays, so that a phone that sends the take again does not bring it back.
    """
    with run.context.transaction() as session:
        versions.hold_still(session)
        recording = session.get(Recording, uuid.UUID(recording_id))
        if recording is None or recording.deleted_at is None:
            return
        uploads.hold(session, recording.speaker_id)
        ids = identity.ids_of(session, recording.speaker)
        takes = select(Recording.original_key, Recording.audio_key).filter_by(
            speaker_id=recording.speaker_id, deleted_at=None
        )
        # The lock waits for a job that is deriving the same audio for another take.
        same_bytes = Recording.original_sha256 == recording.original_sha256
        session.execute(takes.where(same_bytes).with_for_update(read=True))
        released = select(ReleaseItem.original_key, ReleaseItem.audio_key).where(
            ReleaseItem.speaker_id.in_(ids)
        )
        held = {key for query in (takes, released) for keys in session.execute(query) for key in keys}
        for key in {recording.original_key, recording.audio_key} - held:
            if key:
                run.context.storage.delete(key)
