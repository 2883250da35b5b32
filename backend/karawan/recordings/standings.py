"""Leaderboards of volunteers. Only accepted speech ranks, so that empty clips win nothing."""

import uuid
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session

from karawan.accounts.models import Speaker
from karawan.recordings.models import Recording, Tally
from karawan.recordings.progress import OUTCOMES
from karawan.taxonomy.models import Dialect

SHOWN = 20


@dataclass(frozen=True)
class Standing:
    """Equals share a rank. `key` is a speaker's id or a country's code."""

    key: uuid.UUID | str
    name: str
    accepted_ms: int
    waiting_ms: int
    rank: int


def of_speakers(session: Session, country_code: str, own: uuid.UUID | None, weekly: bool) -> list[Standing]:
    """Return a country's best speakers, by their aliases, and the speaker `own` wherever they stand."""
    board = _board(Speaker.id, Speaker.alias, weekly).where(Dialect.country_code == country_code)
    found = [Standing(*row) for row in session.execute(board)]
    return [each for place, each in enumerate(found) if place < SHOWN or each.key == own]


def of_countries(session: Session, weekly: bool) -> list[Standing]:
    """Return every country with speech to show. Its `name` is its code."""
    return [
        Standing(*row) for row in session.execute(_board(Dialect.country_code, Dialect.country_code, weekly))
    ]


def _board(key: Any, name: Any, weekly: bool) -> Select[Any, str, int, int, int]:
    source = Recording if weekly else Tally

    def duration_ms(outcome: str) -> ColumnElement[int]:
        found = func.sum(source.duration_ms).filter(source.status.in_(OUTCOMES[outcome]))
        return func.coalesce(found, 0).cast(Tally.duration_ms.type)

    accepted, waiting = duration_ms("accepted"), duration_ms("waiting")
    board = (
        select(key, name, accepted, waiting, func.rank().over(order_by=accepted.desc()))
        .select_from(source)
        .join(Speaker, Speaker.id == source.speaker_id)
        .join(Dialect, Dialect.code == Speaker.dialect_code)
        # The speakers of imported corpora have no account, and are in no contest.
        .where(Speaker.user_id.is_not(None))
        .group_by(key)
        .having(accepted + waiting > 0)
        .order_by(accepted.desc(), waiting.desc(), key)
    )
    if weekly:
        return board.where(
            Recording.created_at > func.now() - timedelta(days=7), Recording.deleted_at.is_(None)
        )
    return board
