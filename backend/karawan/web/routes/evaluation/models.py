"""Choosing the models that each release runs."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from karawan.evaluation import catalogue, runs
from karawan.web.access import Admin

router = APIRouter()


@router.get("/models")
def models_page(visit: Admin) -> Response:
    chosen = runs.chosen(visit.session)
    known = {model.name for model in catalogue.listed()}
    return visit.page(
        "evaluation/models.html",
        catalogue=catalogue.listed(),
        defaults=catalogue.DEFAULT_BASELINES,
        chosen={each.model for each in chosen},
        others=[each.model for each in chosen if each.model not in known],
        on_dev=any(each.on_dev for each in chosen),
    )


@router.post("/models")
def choose(
    visit: Admin,
    model: Annotated[list[str], Form(default_factory=list)],
    others: Annotated[str, Form()] = "",
    on_dev: Annotated[bool, Form()] = False,
) -> Response:
    typed = [line for line in others.splitlines() if line.strip()]
    runs.choose(visit.session, visit.user, [*model, *typed], on_dev=on_dev)
    return visit.redirect("/models", visit.gettext("New releases will run these models."))
