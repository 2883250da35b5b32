"""Domain tagging: starting a run, and the queue in which people label."""

from typing import Annotated

from fastapi import APIRouter, Body, Response

from karawan.prompts.queue import PROMPTS_PER_PAGE
from karawan.tagging import labelling, runs, service
from karawan.tagging.options import TaggingOptions
from karawan.tagging.settings import TaggingSettings
from karawan.web.access import Lead
from karawan.web.routes.prompts.revision import Answer, Ids, answer

router = APIRouter()


@router.get("/prompts/tagging")
def tagging_page(visit: Lead) -> Response:
    session, user, settings = visit.session, visit.user, TaggingSettings.load()
    may_start = service.is_on(settings) and not runs.unfinished(session, user)
    untagged, estimate = runs.estimate(session, user, settings) if may_start else (0, None)
    return visit.page(
        "prompts/tagging.html",
        is_on=service.is_on(settings),
        model=settings.tagging_model,
        options=TaggingOptions.load(session),
        run=runs.latest(session, user),
        untagged=untagged,
        estimate=estimate,
        bands=labelling.agreement(session, user),
    )


@router.post("/prompts/tagging")
def start_tagging(visit: Lead) -> Response:
    runs.start(visit.session, visit.user, TaggingSettings.load())
    return visit.redirect("/prompts/tagging")


@router.get("/prompts/labels")
def labels_page(visit: Lead, doubtful: bool | None = None, after: int = 0) -> Response:
    """Show what the model asks a person about, and where there is none of that, all that has no domain."""
    rows = labelling.queue(visit.session, visit.user, doubtful=doubtful is not False, after=after)
    if doubtful is None and not rows:
        return labels_page(visit, False, after)
    return visit.page(
        "prompts/labels.html",
        doubtful=doubtful is not False,
        rows=rows,
        has_more=len(rows) == PROMPTS_PER_PAGE,
        domains={domain.code: domain for domain in labelling.domains(visit.session)},
    )


@router.post("/api/prompts/label")
def label(visit: Lead, ids: Ids, domains: Annotated[list[str], Body()]) -> Answer:
    return answer(labelling.label(visit.session, visit.user, ids, domains))
