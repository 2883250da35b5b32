"""Warning leads before their speakers run out of prompts."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from karawan.accounts.models import Speaker
from karawan.recordings import serving
from karawan.taxonomy.models import Dialect

LOW = 50


@dataclass(frozen=True)
class Shortage:
    dialect: Dialect
    left: int


def running_low(session: Session, countries: Collection[str] | None) -> list[Shortage]:
    """Return the dialects of `countries`, or of all, in which a speaker has few prompts left."""
    query = select(Speaker).where(Speaker.user_id.is_not(None)).distinct(Speaker.dialect_code)
    speakers = [s for s in session.scalars(query) if countries is None or s.dialect.country_code in countries]
    found = [Shortage(s.dialect, len(serving.next_prompts(session, s, LOW))) for s in speakers]
    return [shortage for shortage in found if shortage.left < LOW]
