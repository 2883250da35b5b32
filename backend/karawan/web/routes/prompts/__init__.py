"""The pages under /prompts, and the API that their queues use."""

from fastapi import APIRouter

from karawan.web.routes.prompts import intake, revision, tagging

router = APIRouter()
for module in (intake, revision, tagging):
    router.include_router(module.router)
