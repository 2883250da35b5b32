"""The log of privileged actions."""

from sqlalchemy.orm import Session

from karawan.accounts.models import AuditEntry, User


def record(session: Session, by: User | None, action: str, **details: str | int) -> None:
    """Note that `by`, or the command line, did `action`, a catalogue entry marked with `N_`.

    Details hold ids and codes, never a name, so that a withdrawal leaves nothing here to erase.
    """
    session.add(AuditEntry(user_id=by and by.id, action=action, details=details))
