"""The outside test sets, and the leaderboard over them."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Query, Response

from karawan.evaluation import leaderboard, outside
from karawan.evaluation.models import OutsideSet
from karawan.evaluation.reports import accuracy, grids
from karawan.web import exhibits
from karawan.web.access import Admin
from karawan.web.routes.evaluation import places

router = APIRouter()

Names = Annotated[list[str], Query(alias="set", default_factory=list)]


@router.get("/test-sets")
def sets_page(visit: Admin, names: Names) -> Response:
    sets = outside.listed(visit.session)
    chosen = _chosen(sets, names)
    report = _leaderboard(visit, chosen)
    return visit.page("evaluation/sets.html", sets=sets, chosen=chosen, report=report, marks=grids.MARKS)


@router.get("/test-sets/leaderboard.{extension}")
def download(visit: Admin, names: Names, extension: str) -> Response:
    report = _leaderboard(visit, _chosen(outside.listed(visit.session), names))
    return exhibits.download([report.exhibit(extension)], f"{report.name}.{extension}", visit.language)


@router.post("/test-sets/{name}/remove")
def remove(visit: Admin, name: str) -> Response:
    outside.remove(visit.session, visit.user, outside.get(visit.session, name))
    return visit.redirect("/test-sets")


def _chosen(sets: Sequence[OutsideSet], names: Sequence[str]) -> Sequence[OutsideSet]:
    return [each for each in sets if each.name in names] or sets


def _leaderboard(visit: Admin, sets: Sequence[OutsideSet]) -> grids.Report:
    standings = leaderboard.standings(visit.session, sets)
    return accuracy.across_sets(standings, [each.name for each in sets], places.labels(visit))
