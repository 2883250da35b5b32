"""Playing a recording."""

import uuid

from fastapi import APIRouter, Response

from karawan.errors import NotFound
from karawan.recordings import access
from karawan.web import downloads
from karawan.web.access import Volunteer

router = APIRouter()


def audio_url(recording_id: uuid.UUID) -> str:
    return f"/api/recordings/{recording_id}/audio"


@router.get("/api/recordings/{recording_id}/audio")
def audio(visit: Volunteer, recording_id: uuid.UUID) -> Response:
    """Serve the derived FLAC, which every browser plays, with range requests."""
    recording = access.get(visit.session, visit.user, recording_id)
    if recording.audio_key is None:
        raise NotFound("This recording has no audio to play yet.")
    return downloads.stored(visit.request, recording.audio_key, "audio/flac")
