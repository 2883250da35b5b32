"""How the corpus came to be: its growth, and what was rejected on the way."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate

from sqlalchemy import Date, cast, func, select
from sqlalchemy.orm import Session

from karawan.recordings.models import Recording, Status
from karawan.releases.models import Release, ReleaseItem
from karawan.stats.sources import Frozen, Live, Source, seconds
from karawan.verification import verdicts

MAX_STEPS = 40


@dataclass(frozen=True)
class Progress:
    """The hours that each country had at each step: an ISO date, or else a release's version."""

    steps: list[str]
    hours: dict[str, list[float]]


@dataclass(frozen=True)
class Rejections:
    accepted: int
    rejected: int
    # A recording may be rejected for several reasons.
    reasons: dict[str, int]


def progress(session: Session, source: Source) -> Progress:
    return _by_release(session, source) if isinstance(source, Frozen) else _by_day(session, source)


def _by_day(session: Session, source: Live) -> Progress:
    day = cast(func.timezone("UTC", Recording.created_at), Date)
    query = select(Recording.country_code, day, func.sum(seconds(Recording.sample_count)) / 3600)
    return accumulated(
        session.execute(query.where(*source.conditions).group_by(Recording.country_code, day)).all()
    )


def accumulated(daily: Sequence[tuple[str, date, float]]) -> Progress:
    """Add each country's daily hours up, at evenly spaced days that end on the last one."""
    if not daily:
        return Progress([], {})
    first, last = min(day for _, day, _ in daily), max(day for _, day, _ in daily)
    days = (last - first).days + 1
    stride = math.ceil(days / MAX_STEPS)
    steps = [last - timedelta(back) for back in reversed(range(0, days, stride))]
    added: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(steps))
    for country, day, hours in daily:
        added[country][-1 - (last - day).days // stride] += hours
    totals = {country: list(accumulate(hours)) for country, hours in added.items()}
    return Progress([step.isoformat() for step in steps], totals)


def _by_release(session: Session, source: Frozen) -> Progress:
    """A release holds no dates, so its progress is that of the releases up to it."""
    published_at = session.get_one(Release, source.release_id).published_at
    rows = session.execute(
        select(Release.version, ReleaseItem.country, func.sum(seconds(ReleaseItem.sample_count)) / 3600)
        .join_from(Release, ReleaseItem)
        .where(Release.published_at <= published_at)
        .group_by(Release.id, ReleaseItem.country)
        .order_by(Release.published_at, Release.id)
    ).all()
    steps = list(dict.fromkeys(version for version, _, _ in rows))
    hours: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(steps))
    for version, country, total in rows:
        hours[country][steps.index(version)] = total
    return Progress(steps, dict(hours))


def rejections(session: Session) -> dict[str, Rejections]:
    """Count, for each country, the recordings that stand accepted or rejected, and the reasons."""
    rejected = Recording.status == Status.REJECTED
    rows = session.execute(
        select(
            Recording.country_code,
            func.count().filter(~rejected),
            func.array_agg(Recording.id).filter(rejected),
        )
        .where(Recording.status.in_([Status.ACCEPTED, Status.REJECTED]), Recording.deleted_at.is_(None))
        .group_by(Recording.country_code)
    )
    return {
        country: Rejections(
            accepted, len(ids or []), _tallied(verdicts.rejection_reasons(session, ids or []).values())
        )
        for country, accepted, ids in rows.all()
    }


def _tallied(reasons: Iterable[list[str]]) -> dict[str, int]:
    return dict(Counter(reason for each in reasons for reason in each))
