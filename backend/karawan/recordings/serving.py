"""Choosing what a speaker reads next."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Subquery, exists, false, select, union
from sqlalchemy.orm import Session

from karawan.accounts.models import Speaker
from karawan.prompts.models import Prompt
from karawan.recordings import seals
from karawan.recordings.models import PoolEntry, Recording, Skip
from karawan.recordings.seals import Offer
from karawan.taxonomy.models import Variety

# The choice is made among this many of a pool's least recorded prompts. That leaves room to mix the
# domains, and to give different prompts to speakers who ask at the same time.
_SHORTLIST = 300


@dataclass(frozen=True)
class Candidate:
    id: int
    text: str
    domain_code: str | None
    recordings: int
    is_last: bool


def next_prompts(
    session: Session,
    speaker: Speaker,
    variety: Variety,
    limit: int,
    put_last: ColumnElement[bool] | None = None,
) -> list[Offer]:
    """Offer prompts that are new to the speaker. `put_last` says of a `Prompt` that others go first."""
    shortlist = least_recorded(speaker.id, _pools(speaker, variety), _SHORTLIST)
    is_last = false() if put_last is None else put_last
    query = select(Prompt.id, Prompt.text, Prompt.domain_code, shortlist.c.recordings, is_last)
    rows = session.execute(query.join(shortlist, shortlist.c.prompt_id == Prompt.id))
    candidates = list({row.id: Candidate(*row) for row in rows}.values())
    random.shuffle(candidates)
    key = seals.secret(session)
    return [seals.sealed(key, each.id, variety, each.text) for each in in_order(candidates)[:limit]]


def in_order(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Put the least recorded first. Among equals, the domains take turns."""
    turns = Counter[tuple[bool, int, str | None]]()

    def place(candidate: Candidate) -> tuple[bool, int, int]:
        group = (candidate.is_last, candidate.recordings, candidate.domain_code)
        turns[group] += 1
        return candidate.is_last, candidate.recordings, turns[group]

    return sorted(candidates, key=place)


def varieties(session: Session, speaker: Speaker) -> list[Variety]:
    """Return the varieties in which the campaign has any prompts for this speaker, read or not."""
    stocked = [exists().where(PoolEntry.pool.in_(_pools(speaker, variety))) for variety in Variety]
    found = session.execute(select(*stocked)).one()
    return [variety for variety, has_any in zip(Variety, found, strict=True) if has_any]


def least_recorded(speaker_id: Any, pools: Iterable[Any], limit: int) -> Subquery:
    """Select up to `limit` prompts of each pool that the speaker has neither read nor skipped.

    The speaker and the pools are values, or columns of an outer query. Each pool is one walk of an index.
    """
    read, skipped = (
        exists()
        .where(met.speaker_id == speaker_id, met.prompt_id == PoolEntry.prompt_id)
        .correlate_except(met)
        for met in (Recording, Skip)
    )
    first = (
        select(PoolEntry.prompt_id, PoolEntry.recordings)
        .where(~read, ~skipped)
        .order_by(PoolEntry.recordings, PoolEntry.lot)
        .limit(limit)
        .correlate_except(PoolEntry)
    )
    return union(*(first.where(PoolEntry.pool == pool) for pool in pools)).subquery()


def _pools(speaker: Speaker, variety: Variety) -> list[str]:
    if variety is Variety.DIALECT:
        return sorted({speaker.dialect_code, speaker.dialect.country_code})
    return [variety.value]
