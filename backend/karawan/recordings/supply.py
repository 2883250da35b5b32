"""Warning leads before their speakers run out of prompts."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import distinct_on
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
    speakers = (
        select(Speaker.id, Speaker.dialect_code)
        .outerjoin(Tally, (Tally.speaker_id == Speaker.id) & (Tally.variety == Variety.DIALECT))
        .where(Speaker.user_id.is_not(None), Speaker.paused_at.is_(None))
        .group_by(Speaker.id)
        .order_by(Speaker.dialect_code, func.sum(Tally.recordings).desc().nulls_last())
        .ext(distinct_on(Speaker.dialect_code))
    )
    if countries is not None:
        speakers = speakers.join(Dialect).where(Dialect.country_code.in_(countries))
    busiest = speakers.subquery()
    unread = serving.least_recorded(busiest.c.id, [Dialect.code, Dialect.country_code], LOW)
    left = select(func.count()).select_from(unread).scalar_subquery()
    query = select(Dialect, left).join(busiest, busiest.c.dialect_code == Dialect.code).order_by(Dialect.code)
    found = [Shortage(dialect, count) for dialect, count in session.execute(query) if count < LOW]
    return sorted(found, key=lambda shortage: shortage.left)
