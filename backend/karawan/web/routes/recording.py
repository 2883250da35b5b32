"""The recording page, and the service worker that opens it offline."""

import uuid
from datetime import timedelta

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from karawan.accounts import consent, tokens
from karawan.accounts.models import Role, TokenKind
from karawan.audio import flags
from karawan.core.limits import Rate
from karawan.recordings import own, progress, serving, skips, uploads
from karawan.recordings.options import RecordingOptions
from karawan.taxonomy.models import Variety
from karawan.verification import notes
from karawan.web import assets, replies
from karawan.web.access import Anyone, Volunteer

router = APIRouter()

_LINKS = Rate("browser links", 20, timedelta(days=1))


@router.get("/record")
def record_page(visit: Volunteer, redo: uuid.UUID | None = None) -> Response:
    """With `redo`, the page offers only the prompt of that recording."""
    session, speaker = visit.session, visit.user.speaker
    if speaker is None or consent.is_needed(session, visit.user):
        return visit.redirect("/consent")
    options = RecordingOptions.load(session)
    varieties = serving.varieties(session, speaker) or [Variety.DIALECT]
    again = own.offer_again(session, speaker, redo) if redo and not speaker.paused_at else None
    return visit.page(
        "recording/record.html",
        options=options,
        varieties=varieties,
        is_new=not progress.total(progress.of(session, speaker.id).values()).recordings,
        notes=notes.unread(session, speaker.id),
        skip_reasons=skips.REASONS,
        max_edit=uploads.MAX_EDIT_CHARACTERS,
        settings={
            "speakerId": str(speaker.id),
            "lossless": options.lossless,
            "workletUrl": assets.url("js/recording/samples-worklet.js"),
            "lowLevelDb": flags.LOW_LEVEL_DB,
            "mostClipped": flags.MOST_CLIPPED,
            "redo": again and {"replaces": str(redo), "offer": vars(again)},
        },
    )


@router.post("/api/browser-link")
def browser_link(visit: Volunteer) -> dict[str, str]:
    """Give a link that carries a volunteer from a chat app's browser to one that can record."""
    address = replies.base_url(visit.request)
    # A link on a clipboard must not open a team member's account, nor get round a password.
    if visit.user.is_at_least(Role.REVIEWER) or visit.user.password_hash:
        return {"url": f"{address}/record"}
    _LINKS.spend(visit.session, visit.user.id)
    return {"url": tokens.sign_in_link(visit.session, visit.user, address, TokenKind.DEVICE)}


@router.get("/service-worker.js")
def service_worker(visit: Anyone) -> Response:
    """A worker serves only the pages below its own address, so this one cannot stay under /static."""
    return FileResponse(assets.folder() / "js" / "service-worker.js")
