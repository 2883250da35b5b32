"""Leaderboards of volunteers. Only accepted speech ranks, so that empty clips win nothing.

Ranking takes every speaker's sums, so a process ranks once a minute and its readers share the result.
Totals kept by triggers would instead make all of a country's verdicts queue for one row.
"""

import time
import uuid
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session

from karawan.accounts.models import Speaker
from karawan.recordings.models import Recording, Tally
from karawan.recordings.progress import OUTCOMES
from karawan.taxonomy.models import Dialect

SHOWN = 20
FRESH_FOR_S = 60


class Standing(NamedTuple):
    """Equals share a rank. `key` is a speaker's id, or a country's code."""

    key: Any
    accepted_ms: int
    waiting_ms: int
    rank: int
    alias: str = ""


# The best comes first.
Board = dict[Any, Standing]


@dataclass(frozen=True)
class _Boards:
    countries: Board
    speakers: dict[str, Board]
    made_at: float


# By engine, and then by whether they are weekly.
_kept = WeakKeyDictionary[object, dict[bool, _Boards]]()


def of_speakers(session: Session, country_code: str, own: uuid.UUID | None, weekly: bool) -> list[Standing]:
    """Return a country's best speakers, and the speaker `own` wherever they stand."""
    board = _boards(session, weekly).speakers.get(country_code, {})
    shown = dict(islice(board.items(), SHOWN))
    if own in board:
        shown[own] = board[own]
    # Aliases are read anew, so that one that was changed or withdrawn is gone at once.
    aliases = dict(session.execute(select(Speaker.id, Speaker.alias).where(Speaker.id.in_(shown))).all())
    return [each._replace(alias=aliases[key]) for key, each in shown.items() if key in aliases]


def of_countries(session: Session, weekly: bool) -> list[Standing]:
    """Return every country with speech to show."""
    return list(_boards(session, weekly).countries.values())


def _boards(session: Session, weekly: bool) -> _Boards:
    kept = _kept.setdefault(session.get_bind(), {})
    if weekly not in kept or time.monotonic() - kept[weekly].made_at >= FRESH_FOR_S:
        by_country: dict[str, list[tuple[uuid.UUID, int, int]]] = defaultdict(list)
        for country, speaker_id, accepted_ms, waiting_ms in session.execute(_sums(weekly)):
            by_country[country].append((speaker_id, accepted_ms, waiting_ms))
        countries = _ranked(
            (country, sum(row[1] for row in rows), sum(row[2] for row in rows))
            for country, rows in by_country.items()
        )
        speakers = {country: _ranked(rows) for country, rows in by_country.items()}
        kept[weekly] = _Boards(countries, speakers, time.monotonic())
    return kept[weekly]


def _ranked(sums: Iterable[tuple[Any, int, int]]) -> Board:
    ranks: dict[int, int] = {}
    in_order = sorted(sums, key=lambda row: (-row[1], -row[2], row[0]))
    return {
        key: Standing(key, accepted_ms, waiting_ms, ranks.setdefault(accepted_ms, place))
        for place, (key, accepted_ms, waiting_ms) in enumerate(in_order, 1)
    }


def _sums(weekly: bool) -> Select[str, uuid.UUID, int, int]:
    source = Recording if weekly else Tally

    def duration_ms(outcome: str) -> ColumnElement[int]:
        found = func.sum(source.duration_ms).filter(source.status.in_(OUTCOMES[outcome]))
        return func.coalesce(found, 0).cast(Tally.duration_ms.type)

    accepted, waiting = duration_ms("accepted"), duration_ms("waiting")
    sums = (
        select(Dialect.country_code, Speaker.id, accepted, waiting)
        .select_from(source)
        .join(Speaker, Speaker.id == source.speaker_id)
        .join(Dialect, Dialect.code == Speaker.dialect_code)
        # The speakers of imported corpora have no account, and are in no contest.
        .where(Speaker.user_id.is_not(None))
        .group_by(Dialect.country_code, Speaker.id)
        .having(accepted + waiting > 0)
    )
    if weekly:
        return sums.where(
            Recording.created_at > func.now() - timedelta(days=7), Recording.deleted_at.is_(None)
        )
    return sums
