"""Reading the results."""

from typing import Annotated

from fastapi import APIRouter, Depends, Response

from karawan.evaluation import catalogue, runs
from karawan.evaluation.reports import errors, grids, pages
from karawan.evaluation.reports.view import Choices, View
from karawan.evaluation.targets import Outside
from karawan.web import exhibits
from karawan.web.access import Admin
from karawan.web.routes.evaluation import places

router = APIRouter()

Chosen = Annotated[Choices, Depends()]


@router.get("")
@router.get("/{page}")
def results_page(visit: Admin, choices: Chosen) -> Response:
    place = places.of(visit)
    target = place.target
    view = View(visit.session, target, exhibits.labels(visit), choices)
    page = pages.get(view, visit.request.path_params.get("page", "overview"))
    values = {"place": place, "view": view, "page": page, "pages": pages.listed(view), "marks": grids.MARKS}
    if isinstance(target, Outside):
        values |= {"outside_set": target.outside_set, "release": None}
    else:
        values |= {"release": target.release}
    if page.name == "overview":
        states = runs.progress(visit.session, runs.listed(visit.session, target))
        values |= {
            "states": states,
            "catalogue": catalogue.listed(),
            "waiting": runs.prelude(visit.session, target),
        }
    elif "dialect" in page.choices and view.entries:
        values["dialects"] = errors.dialects(view)
    template = "overview" if page.name == "overview" else "reports"
    return visit.page(f"evaluation/{template}.html", reports=page.reports(view), **values)


@router.get("/{page}/{filename}")
def download(visit: Admin, choices: Chosen, page: str, filename: str) -> Response:
    view = View(visit.session, places.of(visit).target, exhibits.labels(visit), choices)
    return exhibits.download(pages.get(view, page).reports(view), filename, visit.language)
