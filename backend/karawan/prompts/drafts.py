"""Keeping a screened file between its preview and its commit. The file itself is never stored."""

import zlib
from collections.abc import Sequence
from datetime import timedelta

from pydantic_core import from_json, to_json
from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from karawan.accounts.models import User
from karawan.core import jobs
from karawan.core.database import now
from karawan.errors import Conflict, NotFound
from karawan.prompts import intake, screening
from karawan.prompts.cleaning import Fate, Line
from karawan.prompts.models import Batch, Draft, DraftPage

LINES_PER_PAGE = 100
LIFETIME = timedelta(days=1)


def save(session: Session, by: User, screened: intake.Screened) -> Draft:
    draft = Draft(
        dialect=screened.dialect,
        counts=screening.counts(screened.lines),
        newest_prompt_id=screened.newest_prompt_id,
        created_by=by.id,
        **screened.origin,
    )
    session.add(draft)
    session.flush()
    pages = []
    for fate in Fate:
        alike = [line for line in screened.lines if line.fate is fate]
        for number, start in enumerate(range(0, len(alike), LINES_PER_PAGE), 1):
            packed = _packed(alike[start : start + LINES_PER_PAGE])
            pages.append({"draft_id": draft.id, "fate": fate, "number": number, "lines": packed})
    session.execute(insert(DraftPage), pages)
    jobs.enqueue(session, "prompts.expire_draft", draft_id=draft.id).due_at = now() + LIFETIME
    return draft


def listed(session: Session, by: User) -> Sequence[Draft]:
    own = session.scalars(select(Draft).filter_by(created_by=by.id).order_by(Draft.id.desc()))
    return [draft for draft in own if by.acts_in(draft.dialect.country_code)]


def get(session: Session, by: User, draft_id: int, *, lock: bool = False) -> Draft:
    """A draft is its maker's alone, since it shows text from before cleaning."""
    draft = session.get(Draft, draft_id, with_for_update={"of": Draft} if lock else None)
    if draft is None or draft.created_by != by.id:
        raise NotFound("This preview is gone. It was committed or discarded, or is over a day old.")
    by.require_country(draft.dialect.country_code)
    return draft


def lines(session: Session, draft: Draft, **only: object) -> list[Line]:
    """Return a draft's lines, or with `fate` and `number`, one page of them."""
    pages = select(DraftPage.fate, DraftPage.lines).filter_by(draft_id=draft.id, **only)
    return [
        line
        for fate, packed in session.execute(pages.order_by(DraftPage.fate, DraftPage.number))
        for line in _unpacked(packed, Fate(fate))
    ]


def commit(session: Session, by: User, draft_id: int) -> Batch:
    draft = get(session, by, draft_id, lock=True)
    origin = {name: getattr(draft, name) for name in ("variety", "source", "licence", "is_chat")}
    screened = intake.Screened(draft.dialect, origin, lines(session, draft), draft.newest_prompt_id)
    batch = intake.commit(session, by, screened)
    if batch is None:
        raise Conflict("None of these lines is both fit and new, so there is nothing to add.")
    discard(session, draft_id)
    return batch


def discard(session: Session, draft_id: int) -> None:
    session.execute(delete(Draft).filter_by(id=draft_id))


def _packed(page: Sequence[Line]) -> bytes:
    rows = [(n.number, n.before, n.text, n.rules, n.reason, n.key, n.twin, n.twin_id) for n in page]
    return zlib.compress(to_json(rows), 1)


def _unpacked(packed: bytes, fate: Fate) -> list[Line]:
    rows = from_json(zlib.decompress(packed))
    return [Line(number, before, text, rules, fate, *rest) for number, before, text, rules, *rest in rows]
