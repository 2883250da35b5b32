"""What a proxy, a monitor or a program asks about the service itself."""

from typing import Any

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy import select

from karawan.operations import metrics, readiness
from karawan.web.access import Admin, Anyone, Volunteer

router = APIRouter()


@router.get("/healthz")
def health(visit: Anyone) -> dict[str, str]:
    """Succeeds while the process and its database answer."""
    visit.session.execute(select(1))
    return {"status": "ok"}


@router.get("/readyz")
def ready(visit: Anyone) -> dict[str, str]:
    """Succeeds while a take could be stored. Redis is not needed for that: its jobs can wait."""
    visit.session.execute(select(1))
    readiness.require_storage(visit.context)
    return {"status": "ok"}


@router.get("/metrics")
def prometheus(visit: Admin) -> Response:
    registries = [metrics.campaign_registry(visit.session), visit.request.app.state.metrics.registry]
    return Response(b"".join(map(generate_latest, registries)), media_type=CONTENT_TYPE_LATEST)


@router.get("/api/openapi.json", include_in_schema=False)
def api_description(visit: Volunteer) -> dict[str, Any]:
    whole = visit.request.app.openapi()
    return {
        **whole,
        "paths": {path: item for path, item in whole["paths"].items() if path.startswith("/api/")},
    }
