"""Who may hear a recording."""

import uuid

from sqlalchemy.orm import Session

from karawan.accounts.models import User
from karawan.errors import NotFound
from karawan.recordings.models import Recording


def get(session: Session, user: User, recording_id: uuid.UUID) -> Recording:
    """Return a recording to its speaker, or to the team of its country. To others it does not exist."""
    recording = session.get(Recording, recording_id)
    if (
        recording is None
        or recording.deleted_at
        or not (user.acts_in(recording.country_code) or recording.speaker.user_id == user.id)
    ):
        raise NotFound("There is no such recording.")
    return recording
