"""The home page, and the health check."""

from fastapi import APIRouter, Response
from sqlalchemy import select

from karawan.web.access import Anyone, Volunteer

router = APIRouter()


@router.get("/")
def home(visit: Volunteer) -> Response:
    return visit.page("home.html")


@router.get("/healthz")
def health(visit: Anyone) -> dict[str, str]:
    visit.session.execute(select(1))
    return {"status": "ok"}
