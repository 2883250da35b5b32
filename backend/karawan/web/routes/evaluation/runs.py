"""Starting, retrying and removing evaluations, and the files that belong to one."""

from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile

from karawan.evaluation import exchange, runs
from karawan.evaluation.reports import errors
from karawan.web import downloads
from karawan.web.access import Admin
from karawan.web.routes.evaluation import places

router = APIRouter()


@router.post("/runs")
def start(visit: Admin, model: Annotated[str, Form()]) -> Response:
    place = places.of(visit)
    runs.request(visit.session, visit.user, place.target, model)
    return visit.redirect(place.url())


@router.post("/uploads", max_body_size=exchange.MAX_UPLOAD_BYTES)
def upload(visit: Admin, model: Annotated[str, Form()], file: UploadFile) -> Response:
    place = places.of(visit)
    receipt = exchange.upload(visit.session, visit.user, place.target, model, file.file.read())
    notice = visit.gettext(exchange.RECEIVED, missing=receipt.missing, ignored=receipt.ignored)
    return visit.redirect(place.url(), notice)


@router.post("/runs/{evaluation_id}/retry")
def retry(visit: Admin, evaluation_id: int) -> Response:
    place = places.of(visit)
    runs.retry(visit.session, runs.get(visit.session, place.target, evaluation_id))
    return visit.redirect(place.url())


@router.post("/runs/{evaluation_id}/remove")
def remove(visit: Admin, evaluation_id: int) -> Response:
    place = places.of(visit)
    runs.remove(visit.session, visit.user, runs.get(visit.session, place.target, evaluation_id))
    return visit.redirect(place.url())


@router.get("/runs/{evaluation_id}/hypotheses.jsonl")
def hypotheses(visit: Admin, evaluation_id: int) -> Response:
    content = exchange.download(
        visit.session, runs.get(visit.session, places.of(visit).target, evaluation_id)
    )
    return Response(content, media_type="application/jsonl", headers=downloads.attachment("hypotheses.jsonl"))


@router.get("/runs/{evaluation_id}/audio/{sha256}")
def audio(visit: Admin, evaluation_id: int, sha256: str) -> Response:
    evaluation = runs.get(visit.session, places.of(visit).target, evaluation_id)
    return downloads.stored(visit.request, errors.audio_key(visit.session, evaluation, sha256), "audio/flac")
