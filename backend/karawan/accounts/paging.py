"""Long lists, newest first, a page at a time. A page costs the same however long the list is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from sqlalchemy import Select
from sqlalchemy.orm import InstrumentedAttribute, Session

PAGE_SIZE = 50

Row = TypeVar("Row")


@dataclass(frozen=True)
class Page(Generic[Row]):
    rows: Sequence[Row]
    # The `start` of the next page, where there is one.
    older: int | None


def newest_first(
    session: Session, query: Select[Row], serial: InstrumentedAttribute[int], start: int | None
) -> Page[Row]:
    if start is not None:
        query = query.where(serial <= start)
    rows = session.scalars(query.order_by(serial.desc()).limit(PAGE_SIZE + 1)).all()
    return Page(rows[:PAGE_SIZE], getattr(rows[-1], serial.key) if len(rows) > PAGE_SIZE else None)
