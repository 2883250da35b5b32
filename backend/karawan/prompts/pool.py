"""The prompts that new text must not repeat."""

from sqlalchemy import ColumnElement, Select, case, exists, select, true
from sqlalchemy.orm import Session

from karawan.core.database import take_turn
from karawan.prompts import ownership
from karawan.prompts.models import Batch, Prompt, PromptDialect, PromptStatus
from karawan.prompts.screening import Known
from karawan.taxonomy.models import Dialect, Variety


def lock(session: Session, dialect: Dialect, variety: Variety) -> None:
    """Wait for others who are changing this pool, so that two imports cannot both add one sentence."""
    take_turn(session, f"prompts of {dialect.country_code if variety is Variety.DIALECT else 'all'}")


def load(session: Session, dialect: Dialect, variety: Variety, *only: ColumnElement[bool]) -> list[Known]:
    """Return the pool, oldest first.

    A dialect's pool is its country's. MSA and Classical have one pool, since they serve everyone.
    Rejected prompts stay in it, so that a sentence turned down once is not asked about again.
    """
    query = _of_dialect(dialect) if variety is Variety.DIALECT else _formal(dialect.country_code)
    return list(map(Known._make, session.execute(query.where(*only).order_by(Prompt.id))))


def _of_dialect(dialect: Dialect) -> Select[int, str, str, bool]:
    serves = exists().where(
        PromptDialect.prompt_id == Prompt.id,
        PromptDialect.dialect_code.in_([dialect.code, dialect.country_code]),
    )
    # Not being one dialect says nothing of another.
    wrong_dialect = Prompt.rejection_reason.is_not_distinct_from("not_dialect")
    is_settled = serves | (Prompt.status == PromptStatus.REJECTED)
    batches = ownership.batches_of([dialect.country_code]).where(Batch.variety == Variety.DIALECT)
    # Once shared, it could pass to a batch that may be approved whole.
    unread_chat = (Prompt.status == PromptStatus.PENDING) & ownership.in_batches(batches.where(Batch.is_chat))
    return select(Prompt.id, Prompt.duplicate_key, Prompt.text, is_settled).where(
        ownership.in_batches(batches), serves | ~(wrong_dialect | unread_chat)
    )


def _formal(country_code: str) -> Select[int, str, str | None, bool]:
    is_own = ownership.in_batches(ownership.batches_of([country_code]))
    batches = ownership.batches_of(None).where(Batch.variety != Variety.DIALECT)
    return select(Prompt.id, Prompt.duplicate_key, case((is_own, Prompt.text)), true()).where(
        ownership.in_batches(batches), is_own | (Prompt.status != PromptStatus.REJECTED)
    )
