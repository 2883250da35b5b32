"""Finding prompts to revise, a page at a time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from sqlalchemy import ColumnElement, Select, exists, func, select, true
from sqlalchemy.orm import Session

from karawan.accounts.models import User
from karawan.arabic import forms
from karawan.prompts import ownership
from karawan.prompts.models import Batch, Prompt, PromptDialect, PromptReport, PromptStatus
from karawan.taxonomy.models import Dialect

PROMPTS_PER_PAGE = 50
# Counting stops here, so that a long queue costs no more than a short one.
MAX_COUNT = 1000


class View(StrEnum):
    WAITING = "waiting"
    HELD = "held"
    REPORTED = "reported"
    APPROVED = "approved"
    REJECTED = "rejected"


_SHOWN = {
    View.WAITING: Prompt.status == PromptStatus.PENDING,
    View.HELD: Prompt.hold_reason.is_not(None),
    View.REPORTED: Prompt.id.in_(select(PromptReport.prompt_id).where(PromptReport.is_open)),
    View.APPROVED: Prompt.status == PromptStatus.APPROVED,
    View.REJECTED: Prompt.status == PromptStatus.REJECTED,
}


@dataclass(frozen=True)
class Filters:
    view: View = View.WAITING
    search: str = ""
    batch: int | None = None
    dialect: str = ""
    variety: Literal["", "dialect", "msa", "classical"] = ""
    domain: str = ""
    # The last prompt of the page before.
    after: int = 0


@dataclass(frozen=True)
class Entry:
    prompt: Prompt
    batch: Batch
    dialects: list[Dialect]
    reports: Counter[str]


def page(session: Session, by: User | None, filters: Filters) -> list[Entry]:
    """Return the oldest prompts that match."""
    batches = ownership.batches_of(ownership.scope(by))
    if filters.batch:
        batches = batches.where(Batch.id == filters.batch)
    if filters.variety:
        batches = batches.where(Batch.variety == filters.variety)
    conditions = [_SHOWN[filters.view], Prompt.id > filters.after]
    if key := forms.duplicate_key(forms.display(filters.search)):
        conditions.append(Prompt.duplicate_key.contains(key))
    if filters.dialect:
        links = exists().where(PromptDialect.prompt_id == Prompt.id).correlate(Prompt)
        conditions.append(links.where(PromptDialect.dialect_code == filters.dialect))
    if filters.domain:
        conditions.append(Prompt.domain_code == filters.domain)
    ids = _first_ids(batches, conditions, PROMPTS_PER_PAGE)
    return _entries(session, session.scalars(ids.order_by("id")).all())


def _entries(session: Session, ids: Sequence[int]) -> list[Entry]:
    dialects: dict[int, list[Dialect]] = defaultdict(list)
    links = select(PromptDialect.prompt_id, Dialect).join(Dialect).where(PromptDialect.prompt_id.in_(ids))
    for prompt_id, dialect in session.execute(links.order_by(Dialect.code)):
        dialects[prompt_id].append(dialect)
    reports: dict[int, Counter[str]] = defaultdict(Counter)
    open_ones = select(PromptReport.prompt_id, PromptReport.reason).where(PromptReport.is_open)
    for prompt_id, reason in session.execute(open_ones.where(PromptReport.prompt_id.in_(ids))):
        reports[prompt_id][reason] += 1
    rows = session.execute(select(Prompt, Batch).join(Batch).where(Prompt.id.in_(ids)).order_by(Prompt.id))
    return [Entry(prompt, batch, dialects[prompt.id], reports[prompt.id]) for prompt, batch in rows]


def count(session: Session, by: User | None, view: View) -> int:
    ids = _first_ids(ownership.batches_of(ownership.scope(by)), [_SHOWN[view]], MAX_COUNT)
    return session.scalars(select(func.count()).select_from(ids.subquery())).one()


def _first_ids(batches: Select[Batch], conditions: Sequence[ColumnElement[bool]], limit: int) -> Select[int]:
    """Take the first few from each batch, which its index gives without reading the rest."""
    owned = batches.with_only_columns(Batch.id.label("batch_id")).subquery()
    of_batch = select(Prompt.id).where(Prompt.batch_id == owned.c.batch_id, *conditions)
    first = of_batch.order_by(Prompt.id).limit(limit).lateral()
    return select(first.c.id).select_from(owned).join(first, true()).limit(limit)
