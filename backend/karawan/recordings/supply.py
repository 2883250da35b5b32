"""Warning leads before their speakers run out of prompts."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import func, select, true
from sqlalchemy.orm import Session

from karawan.accounts.models import Speaker
from karawan.recordings import serving
from karawan.recordings.models import Tally
from karawan.taxonomy.models import Dialect, Variety

# About a quarter of an hour's reading.
LOW = 50


@dataclass(frozen=True)
class Shortage:
    dialect: Dialect
    left: int


def running_low(session: Session, countries: Collection[str] | None) -> list[Shortage]:
    """Return the dialects of `countries`, or of all, whose busiest speaker has few prompts left.

    Nobody reads a prompt twice, so that speaker is the first to run out. The worst comes first.
    """
    busiest = (
        select(Speaker.id)
        .outerjoin(Tally, (Tally.speaker_id == Speaker.id) & (Tally.variety == Variety.DIALECT))
        .where(Speaker.dialect_code == Dialect.code, Speaker.user_id.is_not(None))
        .where(Speaker.paused_at.is_(None))
        .group_by(Speaker.id)
        .order_by(func.sum(Tally.recordings).desc().nulls_last())
        .limit(1)
        .lateral()
    )
    unread = serving.least_recorded(busiest.c.id, [Dialect.code, Dialect.country_code], LOW)
    left = select(func.count()).select_from(unread).scalar_subquery()
    query = select(Dialect, left).select_from(Dialect).join(busiest, true()).order_by(Dialect.code)
    if countries is not None:
        query = query.where(Dialect.country_code.in_(countries))
    found = [Shortage(dialect, count) for dialect, count in session.execute(query) if count < LOW]
    return sorted(found, key=lambda shortage: shortage.left)
