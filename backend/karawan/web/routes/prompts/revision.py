"""The queue in which a lead approves, edits and rejects prompts."""

from collections.abc import Iterable
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Response

from karawan.prompts import cleaning, queue, revision
from karawan.prompts.models import Objection, Prompt
from karawan.prompts.queue import Filters, View
from karawan.tagging import labelling
from karawan.taxonomy import dialects
from karawan.web.access import Lead

router = APIRouter()

Ids = Annotated[list[int], Body(embed=True, min_length=1, max_length=1000)]
Answer = dict[str, list[dict[str, Any]]]


def answer(prompts: Iterable[Prompt]) -> Answer:
    fields = ("id", "batch_id", "text", "variety", "status", "hold_reason", "rejection_reason", "domain_code")
    return {"prompts": [{name: getattr(prompt, name) for name in fields} for prompt in prompts]}


@router.get("/prompts/queue")
def queue_page(visit: Lead, filters: Annotated[Filters, Depends()]) -> Response:
    session, user = visit.session, visit.user
    entries = queue.page(session, user, filters)
    return visit.page(
        "prompts/queue.html",
        filters=filters,
        entries=entries,
        has_more=len(entries) == queue.PROMPTS_PER_PAGE,
        counts={view: queue.count(session, user, view) for view in (View.WAITING, View.HELD, View.REPORTED)},
        max_count=queue.MAX_COUNT,
        dialects=dialects.listed(session, user.scope),
        domains={domain.code: domain for domain in labelling.domains(session)},
        reasons=cleaning.REASONS,
    )


@router.get("/api/prompts")
def list_prompts(visit: Lead, filters: Annotated[Filters, Depends()]) -> Answer:
    return answer(entry.prompt for entry in queue.page(visit.session, visit.user, filters))


@router.post("/api/prompts/approve")
def approve(visit: Lead, ids: Ids) -> Answer:
    return answer(revision.approve(visit.session, visit.user, ids))


@router.post("/api/prompts/reject")
def reject(visit: Lead, ids: Ids, reason: Annotated[Objection, Body()]) -> Answer:
    return answer(revision.reject(visit.session, visit.user, ids, reason))


@router.post("/api/prompts/edit")
def edit(visit: Lead, id: Annotated[int, Body()], text: Annotated[str, Body()]) -> Answer:
    return answer([revision.edit(visit.session, visit.user, id, text)])


@router.post("/api/prompts/share")
def share(visit: Lead, ids: Ids, dialect: Annotated[str, Body()]) -> Answer:
    return answer(revision.share(visit.session, visit.user, ids, dialects.get(visit.session, dialect)))
