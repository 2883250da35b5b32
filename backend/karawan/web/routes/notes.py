"""A speaker's side of a lead's notes."""

from fastapi import APIRouter, Response

from karawan.verification import notes
from karawan.web.access import Volunteer

router = APIRouter()


@router.post("/notes/{note_id}/read")
def mark_read(visit: Volunteer, note_id: int) -> Response:
    if speaker := visit.user.speaker:
        notes.mark_read(visit.session, speaker.id, note_id)
    return visit.redirect("/record")
