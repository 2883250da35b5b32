"""Importing and approving prompts."""

from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile

from karawan import textfiles
from karawan.prompts import batches
from karawan.taxonomy import dialects
from karawan.taxonomy.models import Variety
from karawan.web.access import Lead

router = APIRouter()


@router.get("/prompts")
def prompts_page(visit: Lead) -> Response:
    own = dialects.listed(visit.session, visit.user.scope)
    return visit.page(
        "prompts/index.html", dialects=own, batches=batches.listed(visit.session, [d.code for d in own])
    )


@router.post("/prompts", max_body_size=50_000_000)
def import_prompts(
    visit: Lead, file: UploadFile, dialect: Annotated[str, Form()], variety: Annotated[Variety, Form()]
) -> Response:
    lines = textfiles.decode(file.file.read()).split("\n")
    batches.create(
        visit.session, visit.user, lines, dialects.get(visit.session, dialect), variety, file.filename or ""
    )
    return visit.redirect("/prompts")


@router.post("/prompts/batches/{batch_id}/approve")
def approve_batch(visit: Lead, batch_id: int) -> Response:
    batches.approve(visit.session, visit.user, batch_id)
    return visit.redirect("/prompts")
