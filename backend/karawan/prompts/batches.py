"""Bringing prompts in, and approving them, a batch at a time."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Row, func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.accounts.models import User
from karawan.arabic import forms
from karawan.errors import Invalid, NotFound
from karawan.prompts.models import Batch, Prompt, PromptDialect, PromptStatus
from karawan.taxonomy.models import Dialect, Variety

MAX_PROMPT_LENGTH = 600


def create(
    session: Session, by: User | None, lines: Iterable[str], dialect: Dialect, variety: Variety, source: str
) -> Batch:
    if by:
        by.require_country(dialect.country_code)
    texts = {forms.duplicate_key(text): text for text in map(forms.display, lines)}
    texts = {key: text for key, text in texts.items() if key and len(text) <= MAX_PROMPT_LENGTH}
    if not texts:
        raise Invalid("The file has no sentences in it.")
    batch = Batch(dialect_code=dialect.code, variety=variety, source=source, created_by=by and by.id)
    session.add(batch)
    session.flush()
    rows = [
        {"batch_id": batch.id, "text": text, "duplicate_key": key, "variety": variety}
        for key, text in texts.items()
    ]
    added = session.scalars(insert(Prompt).on_conflict_do_nothing().returning(Prompt.id), rows).all()
    if added and variety is Variety.DIALECT:
        session.execute(
            insert(PromptDialect), [{"prompt_id": id, "dialect_code": dialect.code} for id in added]
        )
    return batch


def approve(session: Session, by: User | None, batch_id: int) -> None:
    batch = session.get(Batch, batch_id)
    if batch is None:
        raise NotFound("There is no such batch.")
    if by:
        by.require_country(session.get_one(Dialect, batch.dialect_code).country_code)
    waiting = update(Prompt).where(Prompt.batch_id == batch_id, Prompt.status == PromptStatus.PENDING)
    session.execute(waiting.values(status=PromptStatus.APPROVED))


def listed(session: Session, dialect_codes: Sequence[str]) -> Sequence[Row[Batch, int, int]]:
    """Return each batch, newest first, with how many prompts it has and how many wait for approval."""
    waiting = func.count().filter(Prompt.status == PromptStatus.PENDING)
    query = select(Batch, func.count(), waiting).join(Prompt).where(Batch.dialect_code.in_(dialect_codes))
    return session.execute(query.group_by(Batch.id).order_by(Batch.id.desc())).all()
