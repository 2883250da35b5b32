"""The home page."""

from fastapi import APIRouter, Response

from karawan.accounts.models import Role
from karawan.recordings import supply
from karawan.stats.options import StatsOptions
from karawan.web.access import Anyone
from karawan.web.guidance import guidance_for

router = APIRouter()


@router.get("/")
def home(visit: Anyone) -> Response:
    session, user = visit.session, visit.user
    if user is None:
        return visit.redirect("/about" if StatsOptions.load(session).public_page else "/sign-in")
    return visit.page(
        "home.html",
        guidance=guidance_for(session, user),
        shortages=supply.running_low(session, user.scope) if user.is_at_least(Role.LEAD) else [],
    )
