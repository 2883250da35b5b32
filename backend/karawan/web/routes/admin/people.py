"""Everyone who has an account."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel

from karawan.accounts import managing, users
from karawan.accounts.models import Role, User
from karawan.taxonomy import dialects
from karawan.web import replies
from karawan.web.access import Admin, Visit
from karawan.web.routes.accounts import sharing
from karawan.web.routes.accounts.fields import Blank

PATH = "/admin/people"

router = APIRouter(prefix=PATH)


class Assignment(BaseModel):
    role: Role
    countries: list[str] = []


class NewPerson(Assignment):
    name: str


@router.get("")
def people_page(
    visit: Admin,
    q: str = "",
    role: Annotated[Role | None, Blank] = None,
    country: str = "",
    start: int | None = None,
) -> Response:
    people = users.search(visit.session, q, role=role, country=country, start=start)
    return visit.page("admin/people.html", people=people, countries=dialects.countries(visit.session))


@router.post("")
def add(visit: Admin, form: Annotated[NewPerson, Form()]) -> Response:
    return _new_link(visit, managing.add(visit.session, visit.user, form.name, form.role, form.countries))


@router.get("/{user_id}")
def person_page(visit: Admin, user_id: int) -> Response:
    person = users.with_id(visit.session, user_id)
    return visit.page("admin/person.html", person=person, countries=dialects.countries(visit.session))


@router.post("/{user_id}")
def assign(visit: Admin, user_id: int, form: Annotated[Assignment, Form()]) -> Response:
    person = users.with_id(visit.session, user_id)
    if managing.assign(visit.session, visit.user, person, form.role, form.countries):
        why = visit.gettext(
            "Saved. A lead once made a link into this account, so it is signed out. Send them this one."
        )
        return _new_link(visit, person, why)
    return _saved(visit, person)


@router.post("/{user_id}/link")
def link(visit: Admin, user_id: int) -> Response:
    return _new_link(visit, users.with_id(visit.session, user_id))


@router.post("/{user_id}/sign-out")
def sign_out(visit: Admin, user_id: int) -> Response:
    managing.sign_out(visit.session, visit.user, users.with_id(visit.session, user_id))
    return visit.redirect(f"{PATH}/{user_id}", visit.gettext("They are signed out everywhere."))


@router.post("/{user_id}/disabled")
def set_disabled(visit: Admin, user_id: int, disabled: Annotated[bool, Form()]) -> Response:
    person = users.with_id(visit.session, user_id)
    managing.set_disabled(visit.session, visit.user, person, disabled)
    return _saved(visit, person)


def _saved(visit: Visit[User], person: User) -> Response:
    # An admin who has just stepped down cannot open this section any more.
    path = f"{PATH}/{person.id}" if visit.user.role is Role.ADMIN else "/"
    return visit.redirect(path, visit.gettext("Saved."))


def _new_link(visit: Visit[User], person: User, why: str = "") -> Response:
    link = managing.recovery_link(visit.session, visit.user, person, replies.base_url(visit.request))
    return sharing.sign_in_link_page(visit, person.name, link, back=f"{PATH}/{person.id}", why=why)
