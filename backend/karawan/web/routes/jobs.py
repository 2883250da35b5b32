"""Trying a failed job again."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from karawan.core import jobs
from karawan.core.models import Job
from karawan.errors import NotFound
from karawan.web.access import Admin

router = APIRouter()

# A path on this site. A second slash or a backslash would lead to another.
LocalPath = Annotated[str, Form(pattern=r"^/([A-Za-z0-9][A-Za-z0-9/._-]*)?$")]


@router.post("/jobs/{job_id}/retry")
def retry(visit: Admin, job_id: int, back: LocalPath = "/") -> Response:
    job = visit.session.get(Job, job_id, with_for_update=True)
    if job is None:
        raise NotFound("There is no such job.")
    jobs.retry(visit.session, job)
    return visit.redirect(back)
