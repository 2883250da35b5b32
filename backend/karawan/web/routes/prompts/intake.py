"""Bringing text in: the form, the preview, and whole batches."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Response, UploadFile
from fastapi.responses import JSONResponse, PlainTextResponse

from karawan.errors import Invalid
from karawan.prompts import batches, cleaning, drafts, intake, rules, screening
from karawan.prompts.cleaning import Fate
from karawan.prompts.reading import files
from karawan.prompts.reading.source import MAX_FILE_BYTES, MAX_TEXT_BYTES, ColumnNeeded
from karawan.taxonomy import dialects
from karawan.taxonomy.models import Variety
from karawan.web import downloads, replies
from karawan.web.access import Lead

router = APIRouter(prefix="/prompts")

Field = Annotated[str, Form()]


@router.get("")
def batches_page(visit: Lead, before: int | None = None) -> Response:
    listed = batches.listed(visit.session, visit.user, before)
    return visit.page(
        "prompts/batches.html",
        dialects=dialects.listed(visit.session, visit.user.scope),
        drafts=drafts.listed(visit.session, visit.user),
        batches=listed,
        has_more=len(listed) == batches.BATCHES_PER_PAGE,
    )


@router.post("", max_body_size=MAX_FILE_BYTES, form_limits={"max_part_size": MAX_TEXT_BYTES})
def preview(
    visit: Lead,
    dialect: Field,
    file: UploadFile | None = None,
    text: Field = "",
    variety: Annotated[Variety, Form()] = Variety.DIALECT,
    source: Field = "",
    licence: Field = "",
    column: Field = "",
    chat_permission: Annotated[bool, Form()] = False,
) -> Response:
    chosen = dialects.get(visit.session, dialect)
    if bool(file and file.filename) == bool(text.strip()):
        raise Invalid("Either choose a file or paste some text.")
    try:
        if file and file.filename:
            raw = files.read(file.file, file.filename, column or None)
        else:
            raw = files.read_text(text.replace("\r\n", "\n"), column=column or None)
    except ColumnNeeded as question:
        if not replies.is_scripted(visit.request):
            raise
        return JSONResponse({"columns": question.columns})
    screened = intake.screen(
        visit.session,
        visit.user,
        raw,
        chosen,
        variety,
        title=source,
        licence=licence,
        chat_permission=chat_permission,
    )
    return visit.redirect(f"/prompts/drafts/{drafts.save(visit.session, visit.user, screened).id}")


@router.get("/drafts/{draft_id}")
def preview_page(
    visit: Lead, draft_id: int, fate: Fate | None = None, page: Annotated[int, Query(ge=1)] = 1
) -> Response:
    draft = drafts.get(visit.session, visit.user, draft_id)
    fate = fate or next(each for each in Fate if draft.count(each))
    return visit.page(
        "prompts/preview.html",
        draft=draft,
        barred_by=intake.barred_by(visit.session, draft.licence),
        fate=fate,
        page=page,
        has_more=page * drafts.LINES_PER_PAGE < draft.count(fate),
        lines=drafts.lines(visit.session, draft, fate=fate, number=page),
        fates=screening.FATES,
        reasons=cleaning.REASONS,
        rules=rules.NAMES,
    )


@router.get("/drafts/{draft_id}/cleaned.txt")
def cleaned_file(visit: Lead, draft_id: int) -> Response:
    lines = drafts.lines(visit.session, drafts.get(visit.session, visit.user, draft_id), fate=Fate.READY)
    return PlainTextResponse(screening.cleaned_text(lines), headers=downloads.attachment("cleaned.txt"))


@router.get("/drafts/{draft_id}/report.csv")
def report_file(visit: Lead, draft_id: int) -> Response:
    lines = drafts.lines(visit.session, drafts.get(visit.session, visit.user, draft_id))
    return downloads.table(screening.report(lines, visit.gettext), "report", "csv")


@router.post("/drafts/{draft_id}/commit")
def commit(visit: Lead, draft_id: int) -> Response:
    batch = drafts.commit(visit.session, visit.user, draft_id)
    return visit.redirect("/prompts", visit.gettext("Prompts added: %(count)s.", count=batch.size))


@router.post("/drafts/{draft_id}/discard")
def discard(visit: Lead, draft_id: int) -> Response:
    drafts.discard(visit.session, drafts.get(visit.session, visit.user, draft_id).id)
    return visit.redirect("/prompts")


@router.post("/batches/{batch_id}/approve")
def approve_batch(visit: Lead, batch_id: int) -> Response:
    count = batches.approve(visit.session, visit.user, batch_id)
    return visit.redirect("/prompts", visit.gettext("Prompts approved: %(count)s.", count=count))


@router.post("/batches/{batch_id}/undo")
def undo_batch(visit: Lead, batch_id: int) -> Response:
    batches.undo(visit.session, visit.user, batch_id)
    return visit.redirect("/prompts", visit.gettext("The batch was undone."))
