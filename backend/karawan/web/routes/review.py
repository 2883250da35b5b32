"""The review page, and the API behind it."""

import uuid

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from karawan.recordings.models import Status
from karawan.verification import queue, verdicts
from karawan.verification.models import Decision
from karawan.verification.reasons import REASONS
from karawan.web.access import Reviewer
from karawan.web.routes.audio import audio_url

router = APIRouter()


class Claimed(BaseModel):
    id: uuid.UUID
    text: str
    audio_url: str


class Claim(BaseModel):
    recordings: list[Claimed]


class Judgement(BaseModel):
    decision: Decision
    reasons: list[str] = []
    comment: str = Field(default="", max_length=1000)


class Outcome(BaseModel):
    status: Status


@router.get("/review")
def review_page(visit: Reviewer) -> Response:
    return visit.page("review/review.html", reasons=REASONS)


@router.post("/api/reviews/claim")
def claim(visit: Reviewer) -> Claim:
    recordings = queue.claim(visit.session, visit.user)
    return Claim(recordings=[Claimed(id=r.id, text=r.text, audio_url=audio_url(r.id)) for r in recordings])


@router.post("/api/recordings/{recording_id}/verdicts")
def give_verdict(visit: Reviewer, recording_id: uuid.UUID, given: Judgement) -> Outcome:
    recording = verdicts.give(
        visit.session, visit.user, recording_id, given.decision, given.reasons, given.comment
    )
    return Outcome(status=recording.status)
