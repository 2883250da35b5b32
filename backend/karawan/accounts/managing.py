"""What admins and leads do to other people's accounts. Each step goes into the audit log."""

from collections.abc import Iterable

from sqlalchemy.orm import Session

from karawan.accounts import audit, invitations, tokens, users
from karawan.accounts.models import Role, TokenKind, User
from karawan.core.database import now, take_turn
from karawan.errors import N_, Conflict, Forbidden
from karawan.taxonomy import dialects


def add(session: Session, by: User | None, name: str, role: Role, dialect_codes: Iterable[str]) -> User:
    user = users.create(session, name, role, _countries(session, dialect_codes))
    audit.record(session, by, N_("Created a user"), user=user.id, role=role)
    return user


def assign(session: Session, by: User, user: User, role: Role, dialect_codes: Iterable[str]) -> bool:
    """Give someone a role and countries, as an admin. Return whether they now need a new link.

    A lead who once made a link into this account may hold a session or password of it. That must not
    gain the new rights, so such an account is signed out everywhere.
    """
    if not _set_role(session, by, user, role, _countries(session, dialect_codes)):
        return False
    if user.recovered_at is None or role is Role.VOLUNTEER:
        return False
    tokens.revoke_all(session, user)
    user.password_hash = user.recovered_at = None
    return user.disabled_at is None


def set_reviewer(session: Session, by: User, user: User, is_reviewer: bool) -> None:
    """Make one of a lead's volunteers a reviewer in their own country, or a volunteer again."""
    require_charge(by, user)
    if user.role is Role.LEAD:
        raise Forbidden("A lead's role is changed on the admin's People page.")
    role = Role.REVIEWER if is_reviewer else Role.VOLUNTEER
    if role is not user.role:
        _set_role(session, by, user, role, _home(user))


def set_disabled(session: Session, by: User, user: User, disabled: bool) -> None:
    """Shut an account, or open it again. Its recordings and verdicts stay as they are."""
    if disabled == bool(user.disabled_at):
        return
    if disabled:
        require_another_admin(session, user)
        tokens.revoke_all(session, user)
        invitations.revoke_made_by(session, user)
    user.disabled_at = now() if disabled else None
    audit.record(session, by, N_("Disabled a user") if disabled else N_("Enabled a user"), user=user.id)


def sign_out(session: Session, by: User, user: User) -> None:
    """End all of someone's sessions, links and API tokens."""
    tokens.revoke_all(session, user)
    audit.record(session, by, N_("Signed a user out everywhere"), user=user.id)


def recovery_link(session: Session, by: User | None, user: User, base_url: str) -> str:
    """Return a one-time link into someone's account, in place of any that they have not used."""
    if by and by.role is not Role.ADMIN:
        require_charge(by, user)
        user.recovered_at = now()
    _require_enabled(user)
    tokens.revoke_all(session, user, [TokenKind.LINK])
    audit.record(session, by, N_("Made a sign-in link"), user=user.id)
    return tokens.sign_in_link(session, user, base_url)


def api_token(session: Session, user: User) -> str:
    """Return a new API token of someone's, for the command line."""
    _require_enabled(user)
    audit.record(session, None, N_("Made an API token"), user=user.id)
    return tokens.issue(session, user, TokenKind.API)


def _require_enabled(user: User) -> None:
    if user.disabled_at:
        raise Conflict("This account is disabled.")


def require_charge(by: User, user: User) -> None:
    """Refuse unless `by` outranks `user`, and acts in every country where they speak or act."""
    for country in (*_home(user), *(user.scope or [])):
        by.require_country(country)
    if user.is_at_least(by.role):
        raise Forbidden("You can do this only for someone whose role is below yours.")


def require_another_admin(session: Session, user: User) -> None:
    """Refuse to lose this account if it is the last admin's, even when two admins act at once."""
    take_turn(session, "admins")
    if session.scalars(users.ADMINS.limit(2)).all() == [user]:
        raise Conflict("This is the only admin. Make another admin first.")


def _set_role(session: Session, by: User, user: User, role: Role, countries: list[str]) -> bool:
    countries = users.countries_for(role, countries)
    if (role, countries) == (user.role, user.countries):
        return False
    if role is not Role.ADMIN:
        require_another_admin(session, user)
    user.role, user.countries = role, countries
    audit.record(session, by, N_("Changed a role"), user=user.id, role=role, countries=" ".join(countries))
    return True


def _home(user: User) -> list[str]:
    return [user.speaker.dialect.country_code] if user.speaker else user.countries


def _countries(session: Session, dialect_codes: Iterable[str]) -> list[str]:
    return [dialects.get(session, code).country_code for code in dialect_codes]
