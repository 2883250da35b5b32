"""The public front page. It is off until an admin turns it on, and says nothing of any person."""

from fastapi import APIRouter, Response

from karawan.errors import NotFound
from karawan.releases.labels import Labels
from karawan.stats import cache, standing
from karawan.stats.options import StatsOptions
from karawan.stats.sources import Live
from karawan.web.access import Anyone

router = APIRouter()


@router.get("/about")
def about(visit: Anyone) -> Response:
    if not StatsOptions.load(visit.session).public_page:
        raise NotFound("There is no such page.")
    cached = cache.latest(visit.session, Live(accepted_only=True))
    return visit.page(
        "stats/about.html",
        cached=cached,
        places=standing.ranking(cached.result.composition) if cached.result else [],
        labels=Labels.load(visit.session, visit.language),
    )
