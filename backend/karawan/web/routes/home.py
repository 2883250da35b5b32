"""The home page."""

from fastapi import APIRouter, Response

from karawan.web.access import Volunteer

router = APIRouter()


@router.get("/")
def home(visit: Volunteer) -> Response:
    return visit.page("home.html")
