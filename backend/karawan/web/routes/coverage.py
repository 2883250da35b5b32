"""A country's coverage, as a page and as a file."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from karawan.core.database import now
from karawan.errors import Invalid, NotFound
from karawan.taxonomy import dialects
from karawan.taxonomy.models import Dialect
from karawan.verification import coverage
from karawan.verification.briefing import Briefing
from karawan.web import downloads
from karawan.web.access import Lead

router = APIRouter()


@router.get("/team/coverage")
def coverage_page(visit: Lead, country: str = "") -> Response:
    chosen = _country(visit, country)
    return visit.page(
        "team/coverage.html",
        country=chosen,
        countries=_countries(visit),
        briefing=_briefing(visit, chosen),
        today=now(),
    )


@router.get("/team/coverage/table.{extension}")
def download_coverage(visit: Lead, extension: str, country: str = "") -> Response:
    chosen = _country(visit, country)
    return downloads.table(_briefing(visit, chosen).table(), f"coverage-{chosen.code}-{now():%F}", extension)


@router.post("/team/coverage/targets")
def set_targets(
    visit: Lead, dialect: Annotated[list[str], Form()], minutes: Annotated[list[int], Form()]
) -> Response:
    if len(dialect) != len(minutes):
        raise Invalid("Give each dialect one target.")
    coverage.set_targets(visit.session, visit.user, dict(zip(dialect, minutes, strict=True)))
    country = _country(visit, dialect[0])
    return visit.redirect(f"/team/coverage?country={country.code}", visit.gettext("The targets are saved."))


def _countries(visit: Lead) -> list[Dialect]:
    return [dialect for dialect in dialects.listed(visit.session, visit.user.scope) if dialect.is_country]


def _country(visit: Lead, code: str) -> Dialect:
    """Return the country of the dialect `code`, or else the first of the lead's own."""
    wanted = code and dialects.get(visit.session, code).country_code
    for country in _countries(visit):
        if wanted in ("", country.code):
            return country
    raise NotFound("You lead no such country.")


def _briefing(visit: Lead, country: Dialect) -> Briefing:
    return Briefing(coverage.of_country(visit.session, country), visit.language, visit.gettext)
