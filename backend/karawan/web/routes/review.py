"""The review page, and the API behind it."""

import uuid
from typing import Annotated, Self

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, Field

from karawan.audio import flags
from karawan.errors import N_, Conflict
from karawan.prompts import reports
from karawan.prompts.models import Objection
from karawan.recordings import access, skips
from karawan.recordings.models import Recording
from karawan.taxonomy import dialects
from karawan.taxonomy.models import Variety
from karawan.verification import edits, leases, ledger, queue, reasons, verdicts
from karawan.verification.models import Decision
from karawan.verification.options import ReviewOptions
from karawan.verification.status import standing
from karawan.web.access import Lead, Reviewer
from karawan.web.routes.audio import audio_url

router = APIRouter()

MAX_HELD = 200
# The page's words for the codes in a claim.
_NAMES = {
    **reasons.REASONS,
    **flags.LABELS,
    Variety.MSA: N_("Standard Arabic"),
    Variety.CLASSICAL: N_("Classical Arabic"),
    Decision.ACCEPT: N_("Accepted"),
    Decision.REJECT: N_("Rejected"),
    Decision.UNSURE: N_("Unsure"),
    "edited": N_("The speaker changed the text"),
}


class Wanted(BaseModel):
    count: int = Field(default=1, ge=0, le=20)
    # What the caller has in hand. These leases are renewed, and their recordings not sent again.
    holding: list[uuid.UUID] = Field(default=[], max_length=MAX_HELD)


class Opinion(BaseModel):
    decision: Decision
    reasons: list[str] = Field(default=[], max_length=100)
    comment: str = Field(default="", max_length=1000)


class Judgement(Opinion):
    transcript: str | None = Field(default=None, max_length=10_000)
    heard_ms: float | None = Field(default=None, ge=0)
    ruling: bool = False


class Claimed(BaseModel):
    id: uuid.UUID
    text: str
    audio_url: str
    duration: float
    dialect: str
    variety: Variety
    flags: list[str]
    # Empty unless the speaker changed the prompt's text.
    edit: list[edits.Piece]
    has_prompt: bool
    # Empty outside the lead's queue, so that second reviews are blind.
    verdicts: list[Opinion] = []

    @classmethod
    def of(cls, recording: Recording, dialect_code: str) -> Self:
        text = edits.text_to_check(recording)
        return cls(
            id=recording.id,
            text=text,
            audio_url=audio_url(recording.id),
            duration=recording.duration_ms / 1000,
            dialect=dialect_code,
            variety=recording.variety,
            flags=recording.flags,
            edit=edits.marked(recording.shown_text, text) if recording.edited_text else [],
            has_prompt=recording.prompt_id is not None,
        )


class Claim(BaseModel):
    recordings: list[Claimed]
    # Those of `holding` that are no longer the caller's.
    lost: list[uuid.UUID]


@router.get("/review")
def review_page(visit: Reviewer) -> Response:
    return _desk(visit, settling=False)


@router.get("/review/disputes")
def disputes_page(visit: Lead) -> Response:
    return _desk(visit, settling=True)


@router.post("/api/reviews/claim", response_model=Claim)
def claim(visit: Reviewer, wanted: Wanted | None = None) -> Response:
    wanted = wanted or Wanted()
    assigned = queue.claim(visit.session, visit.user, wanted.count, wanted.holding)
    lost = leases.renew(visit.session, visit.user, wanted.holding)
    return visit.committed(Claim(recordings=[Claimed.of(*each) for each in assigned], lost=lost))


@router.post("/api/reviews/disputes/claim")
def claim_disputed(visit: Lead, wanted: Wanted | None = None) -> Claim:
    wanted = wanted or Wanted()
    assigned = queue.claim_disputed(visit.session, visit.user, wanted.count, wanted.holding)
    claimed = [Claimed.of(*each) for each in assigned]
    histories = ledger.histories(visit.session, [each.id for each in claimed])
    for each in claimed:
        each.verdicts = [
            Opinion.model_validate(v, from_attributes=True) for v in standing(histories[each.id])
        ]
    return Claim(recordings=claimed, lost=leases.renew(visit.session, visit.user, wanted.holding))


@router.post("/api/reviews/release", status_code=204)
def release(
    visit: Reviewer, holding: Annotated[list[uuid.UUID], Body(embed=True, max_length=MAX_HELD)]
) -> None:
    leases.release(visit.session, visit.user, holding)


@router.post("/api/recordings/{recording_id}/verdicts", response_model=verdicts.Receipt)
def give_verdict(visit: Reviewer, recording_id: uuid.UUID, given: Judgement) -> Response:
    return visit.committed(verdicts.give(visit.session, visit.user, recording_id, **dict(given)))


@router.post("/api/verdicts/{verdict_id}/undo")
def undo_verdict(visit: Reviewer, verdict_id: int) -> verdicts.Receipt:
    return verdicts.undo(visit.session, visit.user, verdict_id)


@router.post("/api/recordings/{recording_id}/prompt-reports", status_code=204)
def report_prompt(
    visit: Reviewer, recording_id: uuid.UUID, reason: Annotated[Objection, Body(embed=True)]
) -> None:
    recording = access.get(visit.session, visit.user, recording_id)
    if recording.prompt_id is None:
        raise Conflict("This recording has no prompt to report.")
    reports.report(visit.session, visit.user, recording.prompt_id, reason)


def _desk(visit: Reviewer, *, settling: bool) -> Response:
    return visit.page(
        "review/review.html",
        settling=settling,
        backlog=queue.backlog(visit.session, visit.user.scope),
        reasons=reasons,
        report_reasons={reason: skips.REASONS[reason] for reason in Objection},
        names={code: visit.gettext(name) for code, name in _NAMES.items()}
        | {each.code: each.name_in(visit.language) for each in dialects.listed(visit.session)},
        video_url=ReviewOptions.load(visit.session).video_url,
    )
