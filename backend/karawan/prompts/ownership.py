"""Whose a prompt is: it belongs to the country of its batch, whomever it serves."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from sqlalchemy import ARRAY, ColumnElement, Select, any_, literal, select
from sqlalchemy.orm import QueryableAttribute, Session

from karawan.accounts.models import User
from karawan.errors import NotFound
from karawan.prompts.models import Batch, Prompt
from karawan.taxonomy.models import Dialect

T = TypeVar("T")


def scope(by: User | None) -> list[str] | None:
    return by.scope if by else None


def batches_of(countries: Collection[str] | None) -> Select[Batch]:
    """Select the standing batches of `countries`, or of all."""
    query = select(Batch).where(Batch.undone_at.is_(None))
    if countries is None:
        return query
    return query.where(
        Batch.dialect_code.in_(select(Dialect.code).where(Dialect.country_code.in_(countries)))
    )


def in_batches(batches: Select[Batch]) -> ColumnElement[bool]:
    return Prompt.batch_id.in_(batches.with_only_columns(Batch.id).correlate(None))


def owned_by(by: User | None) -> ColumnElement[bool]:
    return in_batches(batches_of(scope(by)))


def is_among(column: QueryableAttribute[T], values: Collection[T]) -> ColumnElement[bool]:
    """Like `in_`, but as one parameter, so that there may be any number of values."""
    return column == any_(literal(list(values), ARRAY(column.type)))


def batch(session: Session, by: User | None, batch_id: int) -> Batch:
    found = session.scalar(batches_of(scope(by)).where(Batch.id == batch_id))
    if found is None:
        raise NotFound("There is no such batch.")
    return found


def locked_prompts(session: Session, by: User | None, ids: Collection[int]) -> Sequence[Prompt]:
    """Return prompts that `by` is about to change. Another country's are as good as missing."""
    query = select(Prompt).where(is_among(Prompt.id, ids), owned_by(by))
    query = query.order_by(Prompt.id).with_for_update(of=Prompt, key_share=True)
    found = session.scalars(query.execution_options(populate_existing=True)).all()
    if len(found) != len(set(ids)):
        raise NotFound("There is no such prompt.")
    return found
