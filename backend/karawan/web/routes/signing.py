"""Signing in and out."""

from fastapi import APIRouter, Response

from karawan.accounts import tokens
from karawan.web.access import SESSION_COOKIE, Anyone

router = APIRouter()


@router.get("/sign-in")
def sign_in_page(visit: Anyone) -> Response:
    return visit.page("signing/sign_in.html")


@router.get("/sign-in/{secret}")
def link_page(visit: Anyone, secret: str) -> Response:
    # Opening the link uses nothing up, because a chat app opens it first to draw a preview.
    return visit.page("signing/link.html", holder=tokens.link_holder(visit.session, secret))


@router.post("/sign-in/{secret}")
def use_link(visit: Anyone, secret: str) -> Response:
    return visit.sign_in(tokens.redeem_link(visit.session, secret))


@router.post("/sign-out")
def sign_out(visit: Anyone) -> Response:
    tokens.revoke(visit.session, visit.request.cookies.get(SESSION_COOKIE, ""))
    response = visit.redirect("/sign-in")
    response.delete_cookie(SESSION_COOKIE)
    return response
