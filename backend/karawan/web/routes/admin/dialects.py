"""Countries and sub-dialects, with their regions and groups."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel

from karawan.accounts import audit, users
from karawan.accounts.models import User
from karawan.errors import N_, Conflict
from karawan.taxonomy import dialects, editing
from karawan.web.access import Admin, Visit

PATH = "/admin/dialects"

router = APIRouter()


class Entry(BaseModel):
    name_en: str
    name_ar: str
    code: str = ""
    region: str = ""
    group: str = ""

    @property
    def names(self) -> editing.Names:
        return editing.Names(self.name_en, self.name_ar)


EntryForm = Annotated[Entry, Form()]


@router.get(PATH)
def dialects_page(visit: Admin) -> Response:
    return visit.page(
        "admin/dialects.html",
        dialects=dialects.listed(visit.session),
        regions=dialects.regions(visit.session),
    )


@router.post(PATH)
def add_country(visit: Admin, form: EntryForm) -> Response:
    country = editing.add_country(visit.session, form.code, form.names, form.region)
    return _done(visit, N_("Added a dialect"), country.code, show=country.code)


@router.post("/admin/regions")
def add_region(visit: Admin, form: EntryForm) -> Response:
    return _done(visit, N_("Added a region"), editing.add_region(visit.session, form.names).code)


@router.get(PATH + "/{code}")
def country_page(visit: Admin, code: str) -> Response:
    country, *subs = dialects.listed(visit.session, [dialects.get(visit.session, code).country_code])
    return visit.page(
        "admin/country.html",
        country=country,
        subs=subs,
        regions=dialects.regions(visit.session),
        groups=dialects.groups(visit.session, country),
    )


@router.post(PATH + "/{code}")
def change(visit: Admin, code: str, form: EntryForm) -> Response:
    dialect = dialects.get(visit.session, code)
    editing.change(visit.session, dialect, form.names, region_code=form.region, group_code=form.group)
    return _done(visit, N_("Changed a dialect"), dialect.code, show=dialect.country_code)


@router.post(PATH + "/{code}/sub-dialects")
def add_sub_dialect(visit: Admin, code: str, form: EntryForm) -> Response:
    added = editing.add_sub_dialect(visit.session, dialects.get(visit.session, code), form.names)
    return _done(visit, N_("Added a dialect"), added.code, show=added.country_code)


@router.post(PATH + "/{code}/groups")
def add_group(visit: Admin, code: str, form: EntryForm) -> Response:
    country = dialects.get(visit.session, code)
    group = editing.add_group(visit.session, country, form.names)
    return _done(visit, N_("Added a group of dialects"), group.code, show=country.country_code)


@router.post(PATH + "/{code}/remove")
def remove(visit: Admin, code: str) -> Response:
    dialect = dialects.get(visit.session, code)
    # An account lists its countries in an array, which no foreign key guards.
    if users.search(visit.session, country=dialect.code).rows:
        raise Conflict("This dialect is in use, so it cannot be removed.")
    editing.remove(visit.session, dialect)
    show = None if dialect.is_country else dialect.country_code
    return _done(visit, N_("Removed a dialect"), dialect.code, show=show)


def _done(visit: Visit[User], action: str, code: str, show: str | None = None) -> Response:
    audit.record(visit.session, visit.user, action, code=code)
    return visit.redirect(f"{PATH}/{show}" if show else PATH, visit.gettext("Saved."))
