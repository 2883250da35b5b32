"""The log of privileged actions."""

from collections.abc import Iterable

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from karawan.accounts.models import AuditEntry, User
from karawan.accounts.paging import Page, newest_first


def record(session: Session, by: User | None, action: str, /, **details: str | int) -> None:
    """Note that `by`, or the command line, did `action`, a catalogue entry marked with `N_`.

    Details hold ids and codes, never a name, so that a withdrawal leaves nothing here to erase.
    The detail `user` is the id of the account that was acted on.
    """
    session.add(AuditEntry(user_id=by and by.id, action=action, details=details))


def listed(session: Session, *, actor_id: int | None = None, start: int | None = None) -> Page[AuditEntry]:
    query = select(AuditEntry).options(joinedload(AuditEntry.user))
    if actor_id is not None:
        query = query.where(AuditEntry.user_id == actor_id)
    return newest_first(session, query, AuditEntry.id, start)


def subjects(session: Session, entries: Iterable[AuditEntry]) -> dict[int, User]:
    """Return, by id, the accounts that these entries acted on and that still exist."""
    ids = [entry.details["user"] for entry in entries if isinstance(entry.details.get("user"), int)]
    return {user.id: user for user in session.scalars(select(User).where(User.id.in_(ids)))}
