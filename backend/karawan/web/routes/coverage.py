"""A country's coverage, as a page and as a file."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from sqlalchemy import func, select

from karawan.accounts.models import Speaker
from karawan.core.database import now
from karawan.errors import Invalid, NotFound
from karawan.taxonomy import dialects
from karawan.taxonomy.models import Dialect
from karawan.verification import coverage
from karawan.verification.briefing import Briefing
from karawan.verification.models import SpeakerTotals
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
    """Return the country of the dialect `code`, or else the lead's country with the most speech."""
    wanted = dialects.get(visit.session, code).country_code if code else _busiest(visit)
    for country in _countries(visit):
        if wanted in (None, country.code):
            return country
    raise NotFound("You lead no such country.")


def _busiest(visit: Lead) -> str | None:
    query = select(Dialect.country_code).select_from(Speaker).join(SpeakerTotals).join(Speaker.dialect)
    if visit.user.scope is not None:
        query = query.where(Dialect.country_code.in_(visit.user.scope))
    most = [func.sum(amount).desc() for amount in (SpeakerTotals.accepted_ms, SpeakerTotals.pending)]
    return visit.session.scalar(query.group_by(Dialect.country_code).order_by(*most, Dialect.country_code))


def _briefing(visit: Lead, country: Dialect) -> Briefing:
    return Briefing(coverage.of_country(visit.session, country), visit.language, visit.gettext)
