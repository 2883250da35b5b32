"""From a source to a batch of prompts that wait for approval."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import literal, select, text
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.accounts import audit, consent
from karawan.accounts.models import User
from karawan.arabic import forms
from karawan.core.database import copy_rows
from karawan.errors import N_, Invalid
from karawan.prompts import ownership, pool, screening
from karawan.prompts.cleaning import Fate, Line
from karawan.prompts.models import Batch, Prompt, PromptDialect, PromptStatus
from karawan.prompts.reading.source import Source
from karawan.taxonomy import licences
from karawan.taxonomy.models import Dialect, Variety

MAX_SOURCE_CHARACTERS = 200
# After this many new rows, the planner's picture of the table is too old to trust.
_LARGE_BATCH = 5000


@dataclass(frozen=True)
class Screened:
    """What an import would do. `origin` holds the columns of `models.Origin`, but for the counts."""

    dialect: Dialect
    origin: dict[str, Any]
    lines: list[Line]
    newest_prompt_id: int


def screen(
    session: Session,
    by: User | None,
    source: Source,
    dialect: Dialect,
    variety: Variety,
    *,
    title: str = "",
    licence: str = "",
    chat_permission: bool = False,
) -> Screened:
    """Clean a source and compare it with the pool, and store nothing.

    `chat_permission` states that the text is from private chats whose owners allow this use. It makes any
    source a chat, since messages that were pasted look like any other text.
    """
    if by:
        by.require_country(dialect.country_code)
    if source.is_chat and not chat_permission:
        raise Invalid("This is a private chat. State that its owners have given their permission.")
    # A chat's file is named after a person, so its name is never the title.
    title = forms.display(title) or (N_("Private chats") if chat_permission else forms.display(source.name))
    origin = {
        "variety": variety,
        "source": title[:MAX_SOURCE_CHARACTERS] or N_("Pasted text"),
        "licence": licences.parse(licence) if licence.strip() else None,
        "is_chat": chat_permission,
    }
    known = pool.load(session, dialect, variety)
    return Screened(dialect, origin, screening.screen(source, variety, known), known[-1].id if known else 0)


def barred_by(session: Session, licence: str | None) -> str | None:
    """Return the licence of the campaign's releases, if they cannot carry material under `licence`."""
    released_under = consent.current_form(session).licence
    return released_under if licence and not licences.allows(licence, released_under) else None


def commit(session: Session, by: User | None, screened: Screened) -> Batch | None:
    """Store the lines that were kept. Return None, and store nothing, if there are none."""
    dialect, variety, lines = screened.dialect, screened.origin["variety"], screened.lines
    pool.lock(session, dialect, variety)
    if late := pool.load(session, dialect, variety, Prompt.id > screened.newest_prompt_id):
        screening.mark_duplicates(lines, late)
    if all(line.fate is Fate.DROPPED for line in lines):
        return None
    batch = Batch(dialect=dialect, counts=screening.counts(lines), created_by=by and by.id, **screened.origin)
    session.add(batch)
    session.flush()
    _add_prompts(
        session, batch, sorted((line for line in lines if line.is_new), key=lambda line: line.number)
    )
    _share_prompts(session, batch, [line.twin_id for line in lines if line.twin_id])
    action = (
        N_("Imported chats, stating their owners' permission") if batch.is_chat else N_("Imported prompts")
    )
    audit.record(session, by, action, batch=batch.id)
    return batch


def _add_prompts(session: Session, batch: Batch, lines: Sequence[Line]) -> None:
    columns = ["batch_id", "variety", "status", "text", "duplicate_key", "hold_reason"]
    shared = (batch.id, batch.variety.value, PromptStatus.PENDING.value)
    copy_rows(session, Prompt, columns, ((*shared, line.text, line.key, line.reason) for line in lines))
    if batch.variety is Variety.DIALECT:
        links = select(literal(batch.dialect_code), Prompt.id).where(Prompt.batch_id == batch.id)
        session.execute(insert(PromptDialect).from_select(["dialect_code", "prompt_id"], links))
    if len(lines) >= _LARGE_BATCH:
        session.execute(text("ANALYZE (SKIP_LOCKED) batch, prompt (id, batch_id, status), prompt_dialect"))


def _share_prompts(session: Session, batch: Batch, ids: Sequence[int]) -> None:
    links = select(literal(batch.dialect_code), Prompt.id, literal(batch.id)).where(
        ownership.is_among(Prompt.id, ids)
    )
    rows = insert(PromptDialect).from_select(["dialect_code", "prompt_id", "shared_by"], links)
    session.execute(rows.on_conflict_do_nothing())
