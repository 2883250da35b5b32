"""The jobs page, and trying failed jobs again."""

from datetime import UTC
from typing import Annotated

from fastapi import APIRouter, Form, Response

from karawan.core import jobs
from karawan.core.models import Job, JobState
from karawan.errors import N_, NotFound
from karawan.web.access import Admin

router = APIRouter()

_SHOWN = 25
# By the feature that a job's kind begins with.
_TITLES = {
    "evaluation": N_("Evaluating models"),
    "privacy": N_("Erasing deleted files"),
    "prompts": N_("Clearing an old preview"),
    "publishing": N_("Packing a download"),
    "recordings": N_("Preparing a recording for review"),
    "releases": N_("Building or previewing a release"),
    "stats": N_("Working out statistics"),
    "tagging": N_("Tagging prompts by domain"),
}

# A path on this site. A second slash or a backslash would lead to another.
LocalPath = Annotated[str, Form(pattern=r"^/([A-Za-z0-9][A-Za-z0-9/._-]*)?$")]


@router.get("/admin/jobs")
def jobs_page(visit: Admin) -> Response:
    counts = jobs.unfinished_counts(visit.session)
    return visit.page(
        "admin/jobs.html",
        title_of=lambda job: _TITLES.get(job.kind.partition(".")[0], job.kind),
        utc=UTC,
        totals={state: sum(n for (_queue, each), n in counts.items() if each is state) for state in JobState},
        latest={state: jobs.latest(visit.session, state, _SHOWN) for state in JobState},
    )


@router.post("/jobs/retry")
def retry_all(visit: Admin) -> Response:
    for job in jobs.latest(visit.session, JobState.FAILED, None):
        jobs.retry(visit.session, job)
    return visit.redirect("/admin/jobs")


@router.post("/jobs/{job_id}/retry")
def retry(visit: Admin, job_id: int, back: LocalPath = "/") -> Response:
    job = visit.session.get(Job, job_id, with_for_update=True)
    if job is None:
        raise NotFound("There is no such job.")
    jobs.retry(visit.session, job)
    return visit.redirect(back)
