"""A release's benchmark."""

from fastapi import APIRouter, Response

from karawan.core import jobs
from karawan.evaluation import leaderboard
from karawan.releases import versions
from karawan.web.access import Admin

router = APIRouter()


@router.get("/releases/{version}/evaluation")
def evaluation_page(visit: Admin, version: str) -> Response:
    release = versions.get(visit.session, version)
    return visit.page(
        "evaluation/results.html",
        release=release,
        entries=leaderboard.ranking(visit.session, release),
        jobs=jobs.family(visit.session, release.job_id) if release.job_id else [],
    )
