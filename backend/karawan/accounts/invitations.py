"""Links that let volunteers join."""

from datetime import timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from karawan.accounts import audit, speakers, tokens, users
from karawan.accounts.models import Invitation, Role, User
from karawan.core.database import now
from karawan.errors import N_, NotFound
from karawan.taxonomy.models import Dialect


def create(session: Session, by: User, dialect: Dialect, *, days: int, max_uses: int) -> str:
    """Return the new invitation's secret, which cannot be read again."""
    by.require_country(dialect.country_code)
    secret = tokens.new_secret()
    session.add(
        Invitation(
            hash=tokens.hashed(secret),
            dialect=dialect,
            max_uses=max_uses,
            created_by=by.id,
            expires_at=now() + timedelta(days=days),
        )
    )
    audit.record(session, by, N_("Made an invitation"), dialect=dialect.code)
    return secret


def get(session: Session, secret: str) -> Invitation:
    """Find an invitation that can still be used, and lock it so that its uses are counted exactly."""
    invitation = session.scalar(
        select(Invitation)
        .where(Invitation.hash == tokens.hashed(secret))
        .where(Invitation.expires_at > func.now(), Invitation.uses < Invitation.max_uses)
        .with_for_update(of=Invitation)
    )
    if invitation is None:
        raise NotFound("This invitation has expired or is full. Ask whoever sent it for a new one.")
    return invitation


def accept(session: Session, invitation: Invitation) -> User:
    """Make a volunteer's account. It asks for no name, so it has none to leak."""
    invitation.uses += 1
    while users.find(session, name := speakers.new_alias()):
        pass
    return users.create(session, name, Role.VOLUNTEER, [invitation.dialect.country_code])
