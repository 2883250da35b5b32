"""A country's accepted speech against its targets, by dialect, gender and domain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import SQLColumnExpression, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.accounts import audit
from karawan.accounts.models import Gender, Speaker, User
from karawan.core.database import now
from karawan.errors import N_, Invalid
from karawan.prompts.models import Prompt
from karawan.recordings.models import Recording, Status
from karawan.taxonomy import dialects
from karawan.taxonomy.models import Dialect, Domain
from karawan.verification.models import DomainCount, SpeakerTotals, Target
from karawan.verification.options import MAX_TARGET_MINUTES, CoverageOptions

MINUTE_MS = 60_000
# A domain belongs to the prompt and can change, so only a pass over the recordings can add it up.
# Past this much speech, a pass is reused for a while.
COUNTED_LIVE_MINUTES = 200
DOMAIN_COUNT_LIFETIME = timedelta(minutes=10)


@dataclass(frozen=True)
class Line:
    """`subject` is None for speakers who gave no gender, and for speech with no domain."""

    subject: Dialect | Gender | Domain | None
    minutes: float = 0
    target: float | None = None
    speakers: int | None = None
    largest_percent: float | None = None

    @property
    def missing(self) -> float:
        return max((self.target or 0) - self.minutes, 0)


@dataclass(frozen=True)
class Coverage:
    country: Line
    dialects: list[Line]
    genders: list[Line]
    domains: list[Line]
    domains_may_lag: bool
    largest_share_percent: int


def of_country(session: Session, country: Dialect) -> Coverage:
    """Women and men each have half of the country's target, and the named domains equal shares."""
    options = CoverageOptions.load(session)
    listed = dialects.listed(session, [country.code])
    chosen = dict(session.execute(select(Target.dialect_code, Target.minutes)).all())
    targets = {each: chosen.get(each.code, options.target_minutes) for each in listed[1:] or listed}
    target = sum(targets.values())

    by_dialect = _sums(session, country, Speaker.dialect_code)
    whole = _lines(
        {country: target}, {country: _sums(session, country, Dialect.country_code).get(country.code)}
    )
    by_gender = _sums(session, country, Speaker.gender)
    is_large = whole[0].minutes > COUNTED_LIVE_MINUTES
    by_domain = _kept_by_domain(session, country) if is_large else _by_domain(session, country)
    return Coverage(
        whole[0],
        _lines(targets, {each: by_dialect[each.code] for each in listed if each.code in by_dialect}),
        _lines({Gender.FEMALE: target / 2, Gender.MALE: target / 2}, by_gender),
        _domain_lines(session, by_domain, target),
        is_large,
        options.largest_share_percent,
    )


def set_targets(session: Session, lead: User, minutes_by_code: Mapping[str, int]) -> None:
    for code, minutes in minutes_by_code.items():
        dialect = dialects.get(session, code)
        lead.require_country(dialect.country_code)
        if not 0 <= minutes <= MAX_TARGET_MINUTES:
            raise Invalid("A target is from 0 to %(limit)s minutes.", limit=MAX_TARGET_MINUTES)
        session.merge(Target(dialect_code=dialect.code, minutes=minutes))
        audit.record(session, lead, N_("Set a target"), dialect=dialect.code, minutes=minutes)


# Accepted milliseconds, the speakers who have some, and the most that one of them has.
Sums = tuple[int, int, int]


def _sums(session: Session, country: Dialect, key: SQLColumnExpression[Any]) -> dict[Any, Sums]:
    accepted_ms = SpeakerTotals.accepted_ms
    rows = session.execute(
        select(key, func.sum(accepted_ms), func.count(), func.max(accepted_ms))
        .select_from(Speaker)
        .join(SpeakerTotals)
        .join(Speaker.dialect)
        .where(Dialect.country_code == country.code, accepted_ms > 0)
        .group_by(key)
    )
    return {value: (int(total), speakers, largest) for value, total, speakers, largest in rows}


def _lines(targets: Mapping[Any, float], sums: Mapping[Any, Sums | None]) -> list[Line]:
    """Give a line to all that has a target, and then to whatever else has speech."""
    lines = []
    for subject in {**targets, **sums}:
        total, speakers, largest = sums.get(subject) or (0, 0, 0)
        share = 100 * largest / total if total else None
        lines.append(Line(subject, total / MINUTE_MS, targets.get(subject), speakers, share))
    return lines


def _domain_lines(session: Session, accepted_ms: Mapping[str, int], target: float) -> list[Line]:
    domains: Sequence[Domain] = session.scalars(select(Domain).order_by(Domain.position)).all()
    named = [domain for domain in domains if domain.code != "other"]
    lines = [
        Line(each, accepted_ms.get(each.code, 0) / MINUTE_MS, target / len(named) if each in named else None)
        for each in domains
    ]
    return [*lines, Line(None, accepted_ms[""] / MINUTE_MS)] if "" in accepted_ms else lines


def _by_domain(session: Session, country: Dialect) -> dict[str, int]:
    """Return accepted milliseconds by the domain's code, which is empty where there is none."""
    rows = session.execute(
        select(Prompt.domain_code, func.sum(Recording.duration_ms))
        .select_from(Recording)
        .where(Recording.country_code == country.code, Recording.status == Status.ACCEPTED)
        .where(Recording.deleted_at.is_(None))
        .outerjoin(Prompt)
        .group_by(Prompt.domain_code)
    )
    return {code or "": int(total) for code, total in rows}


def _kept_by_domain(session: Session, country: Dialect) -> dict[str, int]:
    kept = session.get(DomainCount, country.code)
    if kept and now() - kept.counted_at < DOMAIN_COUNT_LIFETIME:
        return kept.accepted_ms
    accepted_ms = _by_domain(session, country)
    count = {"accepted_ms": accepted_ms, "counted_at": now()}
    row = insert(DomainCount).values(country_code=country.code, **count)
    session.execute(row.on_conflict_do_update(index_elements=[DomainCount.country_code], set_=count))
    return accepted_ms
