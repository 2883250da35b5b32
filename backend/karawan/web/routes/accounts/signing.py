"""Signing in and out."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from karawan.accounts import passwords, tokens
from karawan.accounts.models import TokenKind, User
from karawan.errors import NotFound, UserError
from karawan.web import replies
from karawan.web.access import Anyone, Visit, Volunteer
from karawan.web.routes.accounts import device

router = APIRouter()


def ways_in(visit: Visit[User | None], status: int = 200, problem: UserError | None = None) -> Response:
    """The sign-in page. It also answers a dead link, which people keep using as their bookmark."""
    kept = device.kept(visit).values()
    return replies.page(visit.request, "accounts/sign_in.html", status, kept=kept, problem=problem)


@router.get("/sign-in")
def sign_in_page(visit: Anyone) -> Response:
    return ways_in(visit)


@router.post("/sign-in")
def use_password(visit: Anyone, name: Annotated[str, Form()], password: Annotated[str, Form()]) -> Response:
    device.count_password_try(visit, name)
    return device.hand_over(visit, passwords.authenticate(visit.session, name, password))


@router.post("/resume/{user_id}")
def resume(visit: Anyone, user_id: int) -> Response:
    return device.resume(visit, user_id)


@router.get("/sign-in/{secret}")
def link_page(visit: Anyone, secret: str) -> Response:
    # Opening the link uses nothing up, because a chat app opens it first to draw a preview.
    try:
        holder, kind = tokens.find_link(visit.session, secret)
    except NotFound as problem:
        return ways_in(visit, 404, problem)
    resets = kind is TokenKind.LINK and bool(holder.password_hash)
    return visit.page("accounts/link.html", holder=holder, resets_password=resets)


@router.post("/sign-in/{secret}")
def use_link(visit: Anyone, secret: str) -> Response:
    return device.hand_over(visit, tokens.redeem_link(visit.session, secret))


@router.get("/sign-out")
def sign_out_page(visit: Volunteer) -> Response:
    return visit.page("accounts/sign_out.html")


@router.post("/sign-out")
def sign_out(visit: Anyone, how: Annotated[Literal["keep", "forget"] | None, Form()] = None) -> Response:
    if how is None and visit.user and not visit.user.password_hash:
        return visit.redirect("/sign-out")
    return device.sign_out(visit, keep=how == "keep")
