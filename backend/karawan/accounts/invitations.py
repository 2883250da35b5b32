"""Links that let volunteers join."""

from datetime import timedelta

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from karawan.accounts import audit, names, tokens, users
from karawan.accounts.models import Invitation, Role, User
from karawan.accounts.paging import Page, newest_first
from karawan.arabic import forms
from karawan.core.database import now
from karawan.errors import N_, Invalid, NotFound
from karawan.taxonomy.models import Dialect

MAX_DAYS = 365
MAX_USES = 10_000
MAX_LABEL_LENGTH = 100


def create(session: Session, by: User, dialect: Dialect, *, days: int, max_uses: int, label: str = "") -> str:
    """Return the new invitation's secret, which cannot be read again."""
    by.require_country(dialect.country_code)
    if not 1 <= days <= MAX_DAYS:
        raise Invalid("An invitation lasts from 1 to %(limit)s days.", limit=MAX_DAYS)
    if not 1 <= max_uses <= MAX_USES:
        raise Invalid("An invitation admits from 1 to %(limit)s people.", limit=MAX_USES)
    if len(label) > MAX_LABEL_LENGTH:
        raise Invalid("A text has at most %(limit)s characters.", limit=MAX_LABEL_LENGTH)
    secret = tokens.new_secret()
    invitation = Invitation(
        hash=tokens.hashed(secret),
        dialect=dialect,
        label=forms.display(label),
        max_uses=max_uses,
        created_by=by.id,
        expires_at=now() + timedelta(days=days),
    )
    session.add(invitation)
    session.flush()
    audit.record(session, by, N_("Made an invitation"), invitation=invitation.id, dialect=dialect.code)
    return secret


def listed(session: Session, by: User, start: int | None = None) -> Page[Invitation]:
    query = select(Invitation)
    if by.scope is not None:
        query = query.where(Invitation.dialect.has(Dialect.country_code.in_(by.scope)))
    return newest_first(session, query, Invitation.id, start)


def revoke(session: Session, by: User, invitation_id: int) -> None:
    """Close an invitation. Those who joined by it stay."""
    invitation = session.get(Invitation, invitation_id)
    if invitation is None:
        raise NotFound("There is no such invitation.")
    by.require_country(invitation.dialect.country_code)
    if invitation.revoked_at is None:
        invitation.revoked_at = now()
        audit.record(session, by, N_("Revoked an invitation"), invitation=invitation.id)


def revoke_made_by(session: Session, user: User) -> None:
    still_theirs = (Invitation.created_by == user.id, Invitation.revoked_at.is_(None))
    session.execute(update(Invitation).where(*still_theirs).values(revoked_at=func.now()))


def get(session: Session, secret: str) -> Invitation:
    """Find an invitation that can still be used."""
    return _require_open(session.scalar(select(Invitation).where(Invitation.hash == tokens.hashed(secret))))


def accept(session: Session, invitation: Invitation, alias: str = "") -> User:
    """Make a volunteer's account. Its name is their alias, so it has no real name to leak."""
    # Read again under a lock, so that the uses are counted exactly.
    session.refresh(invitation, with_for_update={"of": Invitation})
    _require_open(invitation).uses += 1
    name = names.tidied(alias) or names.free_alias(session)
    return users.create(session, name, Role.VOLUNTEER, [invitation.dialect.country_code])


def _require_open(invitation: Invitation | None) -> Invitation:
    if invitation is None or invitation.state != "open":
        raise NotFound("This invitation has expired or is full. Ask whoever sent it for a new one.")
    return invitation
