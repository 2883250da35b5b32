"""A speaker's own recordings, and their statement of volunteer hours."""

import math
import uuid
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from karawan.core.database import now
from karawan.errors import NotFound
from karawan.recordings import own, progress
from karawan.recordings.models import Status
from karawan.recordings.options import RecordingOptions
from karawan.verification import notes, verdicts
from karawan.verification.reasons import REASONS
from karawan.web.access import Volunteer

router = APIRouter()

Outcome = Literal["waiting", "accepted", "rejected"]
Page = Annotated[int, Query(ge=1, le=1_000_000)]


@router.get("/recordings")
def recordings_page(visit: Volunteer, show: Outcome | None = None, page: Page = 1) -> Response:
    session, speaker = visit.session, visit.user.speaker
    if speaker is None:
        return visit.redirect("/consent")
    amounts = progress.of(session, speaker.id)
    count = (amounts[show] if show else progress.total(amounts.values())).recordings
    pages = max(math.ceil(count / own.PAGE_SIZE), 1)
    # Deleting the last recording of the last page leads back to a page that no longer exists.
    page = min(page, pages)
    entries = own.listed(session, speaker, progress.OUTCOMES[show] if show else list(Status), page)
    rejected = [each.recording.id for each in entries if each.recording.status is Status.REJECTED]
    return visit.page(
        "recording/recordings.html",
        entries=entries,
        show=show,
        page=page,
        pages=pages,
        amounts=amounts,
        recorded=progress.toward_goal(amounts),
        outcomes=progress.OUTCOMES,
        options=RecordingOptions.load(session),
        reasons=verdicts.rejection_reasons(session, rejected),
        reason_labels=REASONS,
        notes=notes.unread(session, speaker.id),
    )


@router.post("/recordings/{recording_id}/delete")
def delete(
    visit: Volunteer, recording_id: uuid.UUID, show: Outcome | None = None, page: Page = 1
) -> Response:
    if visit.user.speaker is None:
        raise NotFound("There is no such recording.")
    own.delete(visit.session, visit.user.speaker, recording_id)
    back = f"/recordings?page={page}" + (f"&show={show}" if show else "")
    return visit.redirect(back, visit.gettext("The recording is deleted."))


@router.get("/recordings/statement")
def statement_page(visit: Volunteer) -> Response:
    speaker = visit.user.speaker
    if speaker is None:
        return visit.redirect("/consent")
    options = RecordingOptions.load(visit.session)
    accepted = progress.of(visit.session, speaker.id)["accepted"]
    return visit.page(
        "recording/statement.html",
        speaker=speaker,
        options=options,
        accepted=accepted,
        hours=progress.volunteer_hours(accepted, options.minutes_per_hour),
        today=now(),
    )
