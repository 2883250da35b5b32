"""Listing, approving and undoing whole batches."""

from dataclasses import dataclass

from sqlalchemy import column, delete, exists, func, select, table, update
from sqlalchemy.orm import Session

from karawan.accounts import audit
from karawan.accounts.models import User
from karawan.core.database import now
from karawan.errors import N_, Conflict
from karawan.prompts import ownership, pool
from karawan.prompts.models import Batch, Prompt, PromptDialect, PromptStatus

BATCHES_PER_PAGE = 20

# Recordings lie in a layer above this one, so their table is known here by name alone.
_recording = table("recording", column("prompt_id"))


@dataclass(frozen=True)
class Listed:
    batch: Batch
    waiting: int
    held: int

    @property
    def approvable(self) -> int:
        return 0 if self.batch.is_chat else self.waiting - self.held


def listed(
    session: Session, by: User | None, before: int | None = None, limit: int | None = BATCHES_PER_PAGE
) -> list[Listed]:
    """Return the standing batches, newest first."""
    count = select(func.count()).where(Prompt.batch_id == Batch.id)
    query = ownership.batches_of(ownership.scope(by)).add_columns(
        count.where(Prompt.status == PromptStatus.PENDING).scalar_subquery(),
        count.where(Prompt.hold_reason.is_not(None)).scalar_subquery(),
    )
    if before:
        query = query.where(Batch.id < before)
    return [Listed(*row) for row in session.execute(query.order_by(Batch.id.desc()).limit(limit))]


def approve(session: Session, by: User | None, batch_id: int) -> int:
    """Approve what waits in a batch, but for held lines, and return how many that was."""
    if ownership.batch(session, by, batch_id).is_chat:
        raise Conflict("Lines from chats must be approved one by one.")
    waiting = update(Prompt).filter_by(batch_id=batch_id, status=PromptStatus.PENDING, hold_reason=None)
    count = (
        session.connection().execute(waiting.values(status=PromptStatus.APPROVED, approved_at=now())).rowcount
    )
    audit.record(session, by, N_("Approved a batch of prompts"), batch=batch_id, prompts=count)
    return count


def undo(session: Session, by: User | None, batch_id: int) -> None:
    """Take a batch back, unless one of its prompts has been recorded.

    Prompts that were never served are deleted. The others are retired, since a phone that is offline may
    hold a take of one, which must still find its prompt and its licence.
    """
    batch = ownership.batch(session, by, batch_id)
    pool.lock(session, batch.dialect, batch.variety)
    is_own = Prompt.batch_id == batch_id
    if session.scalar(select(exists().where(is_own, _recording.c.prompt_id == Prompt.id))):
        raise Conflict("This batch has been recorded, so it cannot be undone. Reject its prompts instead.")
    session.execute(delete(PromptDialect).filter_by(shared_by=batch_id))
    _hand_over_shared(session, batch)
    was_served = Prompt.approved_at.is_not(None) | Prompt.status.in_(
        [PromptStatus.APPROVED, PromptStatus.SUSPENDED]
    )
    session.execute(update(Prompt).where(is_own, was_served).values(status=PromptStatus.RETIRED))
    session.execute(delete(Prompt).where(is_own, Prompt.status != PromptStatus.RETIRED))
    if session.scalar(select(exists().where(is_own))):
        batch.undone_at = now()
    else:
        session.delete(batch)
    audit.record(session, by, N_("Undid a batch of prompts"), batch=batch_id)


def _hand_over_shared(session: Session, batch: Batch) -> None:
    """A later batch that brought the same sentence for another dialect keeps it."""
    is_shared = (PromptDialect.prompt_id == Prompt.id) & PromptDialect.shared_by.is_not(None)
    moved = (
        update(Prompt).where(Prompt.batch_id == batch.id, is_shared).values(batch_id=PromptDialect.shared_by)
    )
    ids = session.scalars(moved.returning(Prompt.id), execution_options={"synchronize_session": False}).all()
    links = ownership.is_among(PromptDialect.prompt_id, ids)
    session.execute(delete(PromptDialect).where(links, PromptDialect.shared_by.is_(None)))
    is_home = (PromptDialect.prompt_id == Prompt.id) & (PromptDialect.shared_by == Prompt.batch_id)
    session.execute(update(PromptDialect).where(links, is_home).values(shared_by=None))
