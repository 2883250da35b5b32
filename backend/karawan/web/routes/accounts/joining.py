"""Becoming a speaker, by invitation or from an account, and agreeing again when the form changes."""

from collections.abc import Sequence
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response
from pydantic import Field

from karawan.accounts import consent, invitations, speakers, tokens
from karawan.accounts.models import Role, Speaker, TokenKind, User
from karawan.accounts.options import JoiningOptions
from karawan.core.database import take_turn
from karawan.errors import Invalid, NotFound
from karawan.taxonomy import dialects
from karawan.taxonomy.models import Dialect
from karawan.web.access import Anyone, Visit, Volunteer
from karawan.web.routes.accounts import device, signing
from karawan.web.routes.accounts.fields import AboutYou

router = APIRouter()


class Agreement(AboutYou):
    dialect: str = ""
    form_version: int
    age: Literal["adult", "minor"]
    agree: Literal["yes"]
    # A secret that the page was given, by which a repeat of this very form is known.
    attempt: str = Field(default_factory=tokens.new_secret, pattern="^[0-9a-f]{32}$")


@router.get("/join/{secret}")
def invitation_page(visit: Anyone, secret: str, new: bool = False) -> Response:
    try:
        dialect = invitations.get(visit.session, secret).dialect
    except NotFound as problem:
        return signing.ways_in(visit, 404, problem)
    kept = device.kept(visit).values()
    if (visit.user or kept) and not new:
        return visit.page("accounts/returning.html", kept=kept)
    choices = dialects.listed(visit.session, [dialect.country_code])
    return _form(visit, "accounts/join.html", choices, chosen=None if dialect.is_country else dialect.code)


@router.post("/join/{secret}")
def join(visit: Anyone, secret: str, form: Annotated[Agreement, Form()]) -> Response:
    # On a weak network the answer may be lost. The form comes again, and must not make a second speaker.
    take_turn(visit.session, f"join {tokens.hashed(form.attempt)}")
    user = tokens.holder(visit.session, form.attempt, TokenKind.JOINING)
    if user is None:
        user = invitations.accept(visit.session, invitations.get(visit.session, secret), form.alias)
        _agree(visit, _enrol(visit, user, form, alias=user.name), form)
        tokens.revoke(visit.session, form.attempt)  # It may have expired while the page stood open.
        tokens.issue(visit.session, user, TokenKind.JOINING, secret=form.attempt)
    return device.hand_over(visit, user, "/record")


@router.get("/consent")
def consent_page(visit: Volunteer) -> Response:
    if not consent.is_needed(visit.session, visit.user):
        return visit.redirect("/record")
    speaker = visit.user.speaker
    choices = [] if speaker else _dialects_open_to(visit, visit.user)
    given = consent.latest(visit.session, speaker) if speaker else None
    return _form(visit, "accounts/consent.html", choices, opt_ins=consent.opt_ins(given))


@router.post("/consent")
def give_consent(visit: Volunteer, form: Annotated[Agreement, Form()]) -> Response:
    # A form that is sent twice at once must find the speaker that the first one made.
    take_turn(visit.session, f"consent {visit.user.id}")
    visit.session.expire(visit.user, ["speaker"])
    _agree(visit, visit.user.speaker or _enrol(visit, visit.user, form, alias=form.alias.strip()), form)
    return visit.redirect("/record")


def _form(visit: Visit[User | None], template: str, choices: Sequence[Dialect], **values: object) -> Response:
    return visit.page(
        template,
        form=consent.current_form(visit.session),
        options=JoiningOptions.load(visit.session),
        dialects=choices,
        attempt=tokens.new_secret(),
        **values,
    )


def _dialects_open_to(visit: Visit[User | None], user: User) -> Sequence[Dialect]:
    """A volunteer speaks for the country that invited them. Staff may come from another than they serve."""
    is_bound = user.role is Role.VOLUNTEER and user.countries
    return dialects.listed(visit.session, user.countries if is_bound else None)


def _enrol(visit: Visit[User | None], user: User, form: Agreement, alias: str) -> Speaker:
    dialect = next((each for each in _dialects_open_to(visit, user) if each.code == form.dialect), None)
    if dialect is None:
        raise Invalid("Choose one of the dialects in the list.")
    profile = speakers.Profile(dialect, form.gender, form.age_group)
    return speakers.create(visit.session, profile, user=user, alias=alias)


def _agree(visit: Visit[User | None], speaker: Speaker, form: Agreement) -> None:
    consent.give(visit.session, speaker, form.form_version, is_minor=form.age == "minor")
    consent.choose(visit.session, speaker, form.opt_ins)
