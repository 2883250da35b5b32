"""Benchmarks: the same pages serve a release and an outside test set."""

from fastapi import APIRouter

from karawan.web.routes.evaluation import models, outside_sets, reports, runs

router = APIRouter()
router.include_router(models.router)
router.include_router(outside_sets.router)
for prefix in ("/releases/{version}/evaluation", "/test-sets/{name}/evaluation"):
    # Runs come first, because a report's path would match theirs.
    router.include_router(runs.router, prefix=prefix)
    router.include_router(reports.router, prefix=prefix)
