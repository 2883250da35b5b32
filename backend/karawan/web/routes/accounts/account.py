"""One's own account."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from karawan.accounts import consent, passwords, speakers, tokens
from karawan.accounts.models import TokenKind, User
from karawan.errors import Conflict
from karawan.web import replies
from karawan.web.access import Visit, Volunteer
from karawan.web.routes.accounts import device, sharing
from karawan.web.routes.accounts.fields import AboutYou

PATH = "/account"

router = APIRouter(prefix=PATH)

CurrentPassword = Annotated[str, Form()]


@router.get("")
def account_page(visit: Volunteer) -> Response:
    speaker = visit.user.speaker
    return visit.page(
        "accounts/account.html",
        given=speaker and consent.latest(visit.session, speaker),
        browsers=tokens.listed(visit.session, visit.user, tokens.BROWSERS),
        api_tokens=tokens.listed(visit.session, visit.user, [TokenKind.API]),
        this_browser=tokens.hashed(device.session_secret(visit)),
        shortest_password=passwords.MIN_LENGTH,
    )


@router.post("/profile")
def save_profile(visit: Volunteer, form: Annotated[AboutYou, Form()]) -> Response:
    speaker = visit.user.speaker
    if speaker is None:
        raise Conflict("Read and accept the consent form before you record.")
    speakers.rename(visit.session, speaker, form.alias)
    speaker.gender, speaker.age_group = form.gender, form.age_group
    consent.choose(visit.session, speaker, form.opt_ins)
    return visit.redirect(PATH, visit.gettext("Saved."))


@router.post("/password")
def set_password(
    visit: Volunteer, password: Annotated[str, Form()], current: CurrentPassword = ""
) -> Response:
    _confirm(visit, current)
    passwords.change(visit.session, visit.user, password, device.session_secret(visit))
    return visit.redirect(PATH, visit.gettext("Your password is set."))


@router.post("/device-link")
def device_link(visit: Volunteer, current: CurrentPassword = "") -> Response:
    _confirm(visit, current)
    tokens.revoke_all(visit.session, visit.user, [TokenKind.DEVICE])
    link = tokens.sign_in_link(visit.session, visit.user, replies.base_url(visit.request), TokenKind.DEVICE)
    advice = visit.gettext(
        "Open it on your other device within %(minutes)s minutes. It works once. Give it to nobody.",
        minutes=tokens.LIFETIMES[TokenKind.DEVICE].seconds // 60,
    )
    title = visit.gettext("Sign in on another device")
    return sharing.link_page(visit, link, title=title, advice=advice, back=PATH)


@router.post("/tokens")
def new_api_token(visit: Volunteer, label: Annotated[str, Form()], current: CurrentPassword = "") -> Response:
    _confirm(visit, current)
    return visit.page("accounts/token.html", secret=tokens.new_api_token(visit.session, visit.user, label))


@router.post("/revoke")
def revoke(visit: Volunteer, token: Annotated[str, Form()]) -> Response:
    tokens.revoke_own(visit.session, visit.user, token)
    return visit.redirect(PATH, visit.gettext("It no longer has access to your account."))


@router.post("/sign-out-elsewhere")
def sign_out_elsewhere(visit: Volunteer) -> Response:
    tokens.sign_out_elsewhere(visit.session, visit.user, device.session_secret(visit))
    return visit.redirect(PATH, visit.gettext("You are signed out on every other device."))


def _confirm(visit: Visit[User], password: str) -> None:
    """Ask for the password before a new way in is made, so that a borrowed phone cannot make one."""
    device.count_password_try(visit, visit.user.name)
    passwords.confirm(visit.user, password)
