"""The leaderboards of volunteers and countries."""

from typing import Literal

from fastapi import APIRouter, Response

from karawan.errors import NotFound
from karawan.recordings import standings
from karawan.taxonomy import dialects
from karawan.web.access import Volunteer

router = APIRouter()


@router.get("/standings")
def standings_page(visit: Volunteer, period: Literal["week", "all"] = "week", country: str = "") -> Response:
    """Show every country, and the speakers of one: `country`, else the reader's own, else the first."""
    session, speaker = visit.session, visit.user.speaker
    names = {each.code: each for each in dialects.listed(session) if each.is_country}
    if country and country not in names:
        raise NotFound("There is no such page.")
    countries = standings.of_countries(session, period == "week")
    own_countries = [speaker.dialect.country_code] if speaker else visit.user.countries
    country = country or next(iter([*own_countries, *(each.key for each in countries), *names]))
    return visit.page(
        "recording/standings.html",
        period=period,
        names=names,
        country=country,
        countries=countries,
        speakers=standings.of_speakers(session, country, speaker.id if speaker else None, period == "week"),
    )
