"""Editing the consent form."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from karawan.accounts import consent
from karawan.web.access import Admin

PATH = "/admin/consent"

router = APIRouter(prefix=PATH)


@router.get("")
def consent_page(visit: Admin) -> Response:
    return visit.page("admin/consent.html", history=consent.history(visit.session))


@router.post("")
def publish(
    visit: Admin,
    replaces: Annotated[int, Form()],
    text_ar: Annotated[str, Form()],
    text_en: Annotated[str, Form()],
    licence: Annotated[str, Form()],
) -> Response:
    form = consent.publish(
        visit.session, visit.user, replaces=replaces, text_ar=text_ar, text_en=text_en, licence=licence
    )
    return visit.redirect(PATH, visit.gettext("Version %(version)s is now in use.", version=form.version))
