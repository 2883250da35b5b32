"""The API behind the recording page: prompts out, takes and skips in."""

import uuid
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Response, UploadFile
from pydantic import BaseModel, Field

from karawan.accounts import consent
from karawan.accounts.models import Speaker, User
from karawan.errors import Forbidden
from karawan.privacy import identity
from karawan.recordings import progress, serving, skips, uploads
from karawan.recordings.seals import Offer
from karawan.releases import overlap
from karawan.taxonomy.models import Variety
from karawan.web.access import Visit, Volunteer

router = APIRouter()

_DAY_MS = 86_400_000


class Deck(BaseModel):
    speaker_id: uuid.UUID
    state: Literal["open", "paused", "needs_consent"]
    recorded_ms: int
    prompts: list[Offer]


class Answer(BaseModel):
    """What a speaker did with an offer, whose four fields come back as they were given."""

    speaker_id: uuid.UUID
    prompt_id: int
    variety: Variety
    text: str
    seal: str

    @property
    def offer(self) -> Offer:
        return Offer(self.prompt_id, self.variety, self.text, self.seal)


class Skipped(Answer):
    reason: str


class Recorded(Answer):
    audio: UploadFile
    size: int
    sha256: str
    edited_text: str = Field(default="", max_length=uploads.MAX_EDIT_CHARACTERS)
    trim_start_ms: int = Field(default=0, ge=0, le=_DAY_MS)
    trim_end_ms: int | None = Field(default=None, ge=0, le=_DAY_MS)
    replaces: uuid.UUID | None = None


class Receipt(BaseModel):
    id: uuid.UUID


@router.get("/api/prompts/next")
def next_prompts(
    visit: Volunteer, variety: Variety = Variety.DIALECT, limit: Annotated[int, Query(ge=1, le=200)] = 60
) -> Deck:
    session, speaker = visit.session, _speaker(visit.user)
    recorded = progress.toward_goal(progress.of(session, speaker.id))
    deck = Deck(speaker_id=speaker.id, state="open", recorded_ms=recorded.duration_ms, prompts=[])
    if speaker.paused_at:
        deck.state = "paused"
    elif consent.is_needed(session, visit.user):
        deck.state = "needs_consent"
    else:
        put_last = overlap.read_in_other_split(speaker.id)
        deck.prompts = serving.next_prompts(session, speaker, variety, limit, put_last)
    return deck


@router.put("/api/takes/{upload_id}", max_body_size=uploads.MAX_UPLOAD_BYTES, response_model=Receipt)
def upload(visit: Volunteer, upload_id: uuid.UUID, form: Annotated[Recorded, Form()]) -> Response:
    take = uploads.Take(
        upload_id,
        form.offer,
        form.audio.file.read(),
        form.size,
        form.sha256.lower(),
        form.edited_text,
        form.trim_start_ms,
        form.trim_end_ms,
        form.replaces,
    )
    recording_id = uploads.receive(visit.session, visit.context.storage, _author(visit, form), take)
    return visit.committed(Receipt(id=recording_id))


@router.post("/api/skips", status_code=204)
def skip(visit: Volunteer, skipped: Skipped) -> None:
    skips.skip(visit.session, _author(visit, skipped), skipped.offer, skipped.reason)


@router.get("/api/speaker-ids")
def speaker_ids(visit: Volunteer) -> list[uuid.UUID]:
    """List the ids that the caller's takes may name: their own, and those of accounts merged into it."""
    return identity.ids_of(visit.session, _speaker(visit.user))


def _speaker(user: User) -> Speaker:
    if user.speaker is None:
        raise Forbidden("Read and accept the consent form before you record.")
    return user.speaker


def _author(visit: Visit[User], answer: Answer) -> Speaker:
    """On a shared phone, one person's tab can still be sending after another has signed in."""
    speaker = _speaker(visit.user)
    if answer.speaker_id != speaker.id and answer.speaker_id not in identity.ids_of(visit.session, speaker):
        raise Forbidden("Someone else made this recording. They must sign in to send it.")
    return speaker
