"""Creating releases, and looking at them."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from karawan.releases import versions
from karawan.web.access import Admin

router = APIRouter()


@router.get("/releases")
def releases_page(visit: Admin) -> Response:
    return visit.page("releases/index.html", releases=versions.listed(visit.session))


@router.post("/releases")
def create_release(visit: Admin, version: Annotated[str, Form()]) -> Response:
    release = versions.create(visit.session, visit.user, version.strip())
    return visit.redirect(f"/releases/{release.version}")


@router.get("/releases/{version}")
def release_page(visit: Admin, version: str) -> Response:
    release = versions.get(visit.session, version)
    return visit.page(
        "releases/release.html", release=release, rows=versions.composition(visit.session, release)
    )
