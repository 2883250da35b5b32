"""A lead's speakers, and each speaker's page."""

import uuid
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Response
from pydantic import BaseModel, Field

from karawan.accounts.models import Speaker
from karawan.audio import flags
from karawan.recordings import supply
from karawan.recordings.models import Status
from karawan.taxonomy import dialects
from karawan.verification import bulk, notes, queue, reasons, roster, verdicts
from karawan.verification.models import Decision
from karawan.web.access import Lead
from karawan.web.routes.audio import audio_url

router = APIRouter()

Page = Annotated[int, Query(ge=1, le=1_000_000)]


class BulkForm(BaseModel):
    which: Literal["ticked", "undecided", "all"]
    recordings: list[uuid.UUID] = []
    reasons: list[str] = []
    comment: str = Field(default="", max_length=1000)


@router.get("/team")
def speakers_page(
    visit: Lead, order: roster.Order = roster.Order.NEWEST, search: str = "", page: Page = 1
) -> Response:
    members, more = roster.members(visit.session, visit.user, order, search, page)
    return visit.page(
        "team/speakers.html",
        members=members,
        order=order,
        search=search,
        page_number=page,
        more=more,
        reasons=reasons,
        backlog=queue.backlog(visit.session, visit.user.scope),
        shortages=supply.running_low(visit.session, visit.user.scope),
    )


@router.get("/team/speakers/{speaker_id}")
def speaker_page(
    visit: Lead, speaker_id: uuid.UUID, status: Status | None = None, page: Page = 1
) -> Response:
    session = visit.session
    speaker = roster.get(session, visit.user, speaker_id)
    takes, more = roster.takes(session, speaker, status, page)
    return visit.page(
        "team/speaker.html",
        speaker=speaker,
        member=roster.member(session, speaker),
        takes=takes,
        status=status,
        page_number=page,
        more=more,
        sent=notes.latest(session, speaker.id),
        bulks=bulk.undoable(session, speaker),
        dialects=dialects.listed(session, visit.user.scope),
        reasons=reasons,
        flags=flags.LABELS,
        audio_url=audio_url,
    )


@router.post("/team/speakers/{speaker_id}/notes")
def send_note(visit: Lead, speaker_id: uuid.UUID, text: Annotated[str, Form()] = "") -> Response:
    speaker = roster.get(visit.session, visit.user, speaker_id)
    notes.send(visit.session, visit.user, speaker, text)
    return _back(visit, speaker, visit.gettext("The speaker will see your note when they next record."))


@router.post("/team/speakers/{speaker_id}/pause")
def pause(visit: Lead, speaker_id: uuid.UUID, paused: Annotated[bool, Form()]) -> Response:
    speaker = roster.get(visit.session, visit.user, speaker_id)
    roster.set_paused(visit.session, visit.user, speaker, paused)
    return _back(visit, speaker)


@router.post("/team/speakers/{speaker_id}/dialect")
def correct_dialect(visit: Lead, speaker_id: uuid.UUID, dialect: Annotated[str, Form()]) -> Response:
    speaker = roster.get(visit.session, visit.user, speaker_id)
    roster.correct_dialect(visit.session, visit.user, speaker, dialects.get(visit.session, dialect))
    return _back(visit, speaker, visit.gettext("The dialect is corrected."))


@router.post("/team/speakers/{speaker_id}/acceptances")
def overrule(visit: Lead, speaker_id: uuid.UUID, recording_id: Annotated[uuid.UUID, Form()]) -> Response:
    speaker = roster.get(visit.session, visit.user, speaker_id)
    verdicts.give(visit.session, visit.user, recording_id, Decision.ACCEPT, ruling=True)
    return _back(visit, speaker, visit.gettext("The recording is accepted."))


@router.post("/team/speakers/{speaker_id}/rejections")
def reject_in_bulk(visit: Lead, speaker_id: uuid.UUID, form: Annotated[BulkForm, Form()]) -> Response:
    speaker = roster.get(visit.session, visit.user, speaker_id)
    done = bulk.reject(
        visit.session,
        visit.user,
        speaker,
        form.reasons,
        form.comment,
        statuses=bulk.UNDECIDED if form.which == "undecided" else bulk.NOT_REJECTED,
        only=form.recordings if form.which == "ticked" else None,
    )
    return _back(visit, speaker, visit.gettext("Recordings rejected: %(count)s.", count=done.recordings))


@router.post("/team/speakers/{speaker_id}/rejections/{bulk_id}/undo")
def undo_bulk_rejection(visit: Lead, speaker_id: uuid.UUID, bulk_id: int) -> Response:
    speaker = roster.get(visit.session, visit.user, speaker_id)
    bulk.undo(visit.session, visit.user, speaker, bulk_id)
    return _back(visit, speaker, visit.gettext("The recordings are back as they were."))


def _back(visit: Lead, speaker: Speaker, notice: str = "") -> Response:
    return visit.redirect(f"/team/speakers/{speaker.id}", notice)
