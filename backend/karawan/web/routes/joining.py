"""Becoming a speaker: by invitation, or as someone who already has an account."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel

from karawan.accounts import consent, invitations, speakers
from karawan.accounts.models import User
from karawan.errors import Invalid
from karawan.taxonomy import dialects
from karawan.web.access import Anyone, Visit, Volunteer

router = APIRouter()


class Joining(BaseModel):
    dialect: str
    form_version: int
    agree: Literal["yes"]


@router.get("/join/{secret}")
def invitation_page(visit: Anyone, secret: str) -> Response:
    invitation = invitations.get(visit.session, secret)
    return _form(visit, [invitation.dialect.country_code])


@router.post("/join/{secret}")
def join(visit: Anyone, secret: str, form: Annotated[Joining, Form()]) -> Response:
    user = invitations.accept(visit.session, invitations.get(visit.session, secret))
    _enrol(visit, user, form)
    return visit.sign_in(user, "/record")


@router.get("/consent")
def consent_page(visit: Volunteer) -> Response:
    return _form(visit, visit.user.countries or None)


@router.post("/consent")
def give_consent(visit: Volunteer, form: Annotated[Joining, Form()]) -> Response:
    _enrol(visit, visit.user, form)
    return visit.redirect("/record")


def _form(visit: Visit[User | None], countries: list[str] | None) -> Response:
    return visit.page(
        "joining/join.html",
        form=consent.current_form(visit.session),
        dialects=dialects.listed(visit.session, countries),
    )


def _enrol(visit: Visit[User | None], user: User, form: Joining) -> None:
    dialect = dialects.get(visit.session, form.dialect)
    if user.countries and dialect.country_code not in user.countries:
        raise Invalid("Choose one of the dialects in the list.")
    speaker = user.speaker or speakers.create(visit.session, speakers.Profile(dialect), user=user)
    consent.give(visit.session, speaker, form.form_version)
