"""The recording page, and the API behind it."""

import uuid
from typing import Annotated

from fastapi import APIRouter, Body, Query, Response
from pydantic import BaseModel

from karawan.accounts import consent
from karawan.accounts.models import Speaker, User
from karawan.errors import Forbidden
from karawan.recordings import serving, uploads
from karawan.web.access import Volunteer

router = APIRouter()


class Offer(BaseModel):
    id: int
    text: str


class Receipt(BaseModel):
    id: uuid.UUID


@router.get("/record")
def record_page(visit: Volunteer) -> Response:
    speaker = visit.user.speaker
    if speaker is None or consent.latest(visit.session, speaker) is None:
        return visit.redirect("/consent")
    return visit.page("recording/record.html")


@router.get("/api/prompts/next")
def next_prompts(visit: Volunteer) -> list[Offer]:
    return [Offer(id=p.id, text=p.text) for p in serving.next_prompts(visit.session, _speaker(visit.user))]


@router.put("/api/takes/{upload_id}", max_body_size=uploads.MAX_UPLOAD_BYTES)
def upload(
    visit: Volunteer,
    upload_id: uuid.UUID,
    prompt_id: int,
    text: Annotated[str, Query(max_length=1000)],
    sha256: str,
    content: Annotated[bytes, Body(media_type="application/octet-stream")],
) -> Receipt:
    take = uploads.Take(upload_id, prompt_id, text, sha256, content)
    return Receipt(id=uploads.receive(visit.session, visit.context.storage, _speaker(visit.user), take).id)


def _speaker(user: User) -> Speaker:
    if user.speaker is None:
        raise Forbidden("Read and accept the consent form before you record.")
    return user.speaker
