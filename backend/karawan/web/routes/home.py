"""The home page."""

from fastapi import APIRouter, Response

from karawan.accounts.models import Role
from karawan.recordings import progress, supply
from karawan.recordings.options import RecordingOptions
from karawan.stats.options import StatsOptions
from karawan.verification import notes
from karawan.web.access import Anyone
from karawan.web.guidance import guidance_for

router = APIRouter()


@router.get("/")
def home(visit: Anyone) -> Response:
    session, user = visit.session, visit.user
    if user is None:
        return visit.redirect("/about" if StatsOptions.load(session).public_page else "/sign-in")
    speaker = user.speaker
    return visit.page(
        "home.html",
        notes=notes.unread(session, speaker.id) if speaker else [],
        recorded=progress.toward_goal(progress.of(session, speaker.id)) if speaker else progress.Amount(),
        goal_minutes=RecordingOptions.load(session).goal_minutes,
        guidance=guidance_for(session, user),
        shortages=supply.running_low(session, user.scope) if user.is_at_least(Role.LEAD) else [],
    )
