"""Campaign settings. Each feature declares its own, and this page draws them from their JSON schema."""

from functools import cache
from typing import Annotated, Any

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel, ValidationError

from karawan.accounts import audit
from karawan.accounts.models import User
from karawan.core.options import Options
from karawan.errors import N_, Invalid, NotFound
from karawan.runtime import features
from karawan.web import languages
from karawan.web.access import Admin, Visit

router = APIRouter()


class AnyFields(BaseModel, extra="allow"):
    pass


@cache
def groups() -> dict[str, type[Options]]:
    return {
        group.name: group
        for module in features.import_each("options")
        for group in Options.__subclasses__()
        if group.__module__ == module.__name__
    }


@cache
def fields_of(group: type[Options]) -> dict[str, dict[str, Any]]:
    return dict(group.model_json_schema()["properties"])


@router.get("/admin")
def settings_page(visit: Admin) -> Response:
    saved = [(group.load(visit.session), fields_of(group)) for group in groups().values()]
    return visit.page("admin/settings.html", groups=saved)


@router.post("/admin/settings/{name}")
def save(visit: Admin, name: str, form: Annotated[AnyFields, Form()]) -> Response:
    if name not in groups():
        raise NotFound("There is no such page.")
    before = groups()[name].load(visit.session)
    after = _parsed(visit, before, form.model_dump())
    changes = {
        f"{name}.{field}": f"{old} → {new}" for field, old in before if old != (new := getattr(after, field))
    }
    if changes:
        after.save(visit.session)
        audit.record(visit.session, visit.user, N_("Changed the settings"), **changes)
    return visit.redirect("/admin", visit.gettext("Saved."))


def _parsed(visit: Visit[User], before: Options, typed: dict[str, Any]) -> Options:
    fields = fields_of(type(before))
    # A browser leaves a box that is not ticked out of the form.
    unticked = {name: False for name, field in fields.items() if field.get("type") == "boolean"}
    tidied = {name: str(value).strip() for name, value in typed.items()}
    try:
        return before.model_validate(before.model_dump() | unticked | tidied)
    except ValidationError as error:
        first = error.errors()[0]
    field = fields[str(first["loc"][0])] if first["loc"] else {"title": before.heading}
    title = languages.translations(visit.language).gettext(field["title"])
    if "minimum" in field and "maximum" in field:
        limits = {"least": field["minimum"], "most": field["maximum"]}
        if field["type"] == "integer":
            raise Invalid("“%(field)s” is a whole number from %(least)s to %(most)s.", field=title, **limits)
        raise Invalid("“%(field)s” is a number from %(least)s to %(most)s.", field=title, **limits)
    raise Invalid("Check “%(field)s”: %(problem)s", field=title, problem=first["msg"])
