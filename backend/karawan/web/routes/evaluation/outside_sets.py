"""The outside test sets, and the leaderboard over them."""

from collections.abc import AsyncIterator, Sequence
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from starlette.datastructures import FormData, UploadFile

from karawan.errors import Invalid
from karawan.evaluation import bundles, leaderboard, outside
from karawan.evaluation.models import OutsideSet
from karawan.evaluation.reports import accuracy, grids
from karawan.web import exhibits
from karawan.web.access import Admin

router = APIRouter()

Names = Annotated[list[str], Query(alias="set", default_factory=list)]


@router.get("/test-sets")
def sets_page(visit: Admin, names: Names) -> Response:
    sets = outside.listed(visit.session)
    chosen = _chosen(sets, names)
    return visit.page(
        "evaluation/sets.html",
        sets=sets,
        chosen=chosen,
        report=_leaderboard(visit, chosen),
        marks=grids.MARKS,
        uploads=bundles.unfinished(visit.session),
        max_gb=bundles.MAX_BYTES // 10**9,
    )


async def _admins_form(visit: Admin) -> AsyncIterator[FormData]:
    """Declared fields are read before anyone is asked who they are, which for gigabytes is too soon."""
    async with visit.request.form() as form:
        yield form


@router.post("/test-sets", max_body_size=bundles.MAX_BYTES)
def add(visit: Admin, form: Annotated[FormData, Depends(_admins_form, scope="function")]) -> Response:
    name, file = str(form.get("name", "")).strip(), form.get("file")
    normalizer = "bulbul" if form.get("normalizer") == "bulbul" else "leaderboard"
    if not isinstance(file, UploadFile):
        raise Invalid(bundles.NOT_A_ZIP)
    bundles.receive(visit.session, visit.context.storage, visit.user, name, file.file, normalizer)
    return visit.redirect("/test-sets")


@router.get("/test-sets/leaderboard.{extension}")
def download(visit: Admin, names: Names, extension: str) -> Response:
    report = _leaderboard(visit, _chosen(outside.listed(visit.session), names))
    return exhibits.download([report], f"{report.name}.{extension}", visit.language)


@router.post("/test-sets/{name}/remove")
def remove(visit: Admin, name: str) -> Response:
    outside.remove(visit.session, visit.user, outside.get(visit.session, name))
    return visit.redirect("/test-sets")


def _chosen(sets: Sequence[OutsideSet], names: Sequence[str]) -> Sequence[OutsideSet]:
    return [each for each in sets if each.name in names] or sets


def _leaderboard(visit: Admin, sets: Sequence[OutsideSet]) -> grids.Report:
    standings = leaderboard.standings(visit.session, sets)
    return accuracy.across_sets(standings, [each.name for each in sets], exhibits.labels(visit))
