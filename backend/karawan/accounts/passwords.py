"""Optional passwords: the way back in that needs neither email nor a lead."""

import logging
from datetime import timedelta
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError
from sqlalchemy.orm import Session

from karawan.accounts import names, tokens, users
from karawan.accounts.models import TokenKind, User
from karawan.core.context import Context
from karawan.core.limits import Rate
from karawan.errors import Invalid

MIN_LENGTH = 8
MAX_LENGTH = 128

# The tight limit is on one name from one address. A class behind one address meets only the loosest,
# and a stranger who guesses at a public alias does not lock its owner out.
TRIES_BY_NAME_AND_ADDRESS = Rate("password by name and address", 10, timedelta(minutes=15))
TRIES_BY_NAME = Rate("password by name", 100, timedelta(hours=1))
TRIES_BY_ADDRESS = Rate("password by address", 1000, timedelta(minutes=15))

# Argon2id in 19 MiB: the library's 64 MiB would take a gigabyte when a class signs in at once.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
# The strength estimate slows steeply with length, so it reads this many characters.
_JUDGED_LENGTH = 32

log = logging.getLogger(__name__)


def count_try(context: Context, name: str, address: str) -> None:
    """Count a try at a password, in its own transaction, so that a wrong one is not rolled back.

    A try that one limit refuses counts toward none of the others.
    """
    name = names.tidied(name).casefold()
    with context.transaction() as session:
        TRIES_BY_NAME_AND_ADDRESS.spend(session, (name, address))
        TRIES_BY_NAME.spend(session, name)
        TRIES_BY_ADDRESS.spend(session, address)


def authenticate(session: Session, name: str, password: str) -> User:
    """Return the user with this name and password. Every refusal reads the same and takes as long."""
    user = users.find(session, name)
    if not _matches(user, password) or user is None or user.disabled_at:
        raise Invalid("That name and password do not match.")
    return user


def confirm(user: User, password: str) -> None:
    """Make someone who is signed in prove their password, if they have one."""
    if user.password_hash and not _matches(user, password):
        raise Invalid("That is not your current password.")


def change(session: Session, user: User, password: str, this_session: str) -> None:
    """Set a password. Replacing one signs the account out everywhere else."""
    _require_strong(user, password)
    if user.password_hash:
        tokens.sign_out_elsewhere(session, user, this_session)
    else:
        tokens.revoke_all(session, user, [TokenKind.KEPT, TokenKind.JOINING])
    user.password_hash = _HASHER.hash(password)


def _require_strong(user: User, password: str) -> None:
    from zxcvbn import zxcvbn

    if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
        raise Invalid(
            "A password has from %(least)s to %(most)s characters.", least=MIN_LENGTH, most=MAX_LENGTH
        )
    known = ["karawan", "كروان", user.name, user.name.replace(" ", ""), *user.name.split()]
    if zxcvbn(password[:_JUDGED_LENGTH], known)["score"] < 2:
        raise Invalid("That password is too easy to guess. Try three words that only you would put together.")


def _matches(user: User | None, password: str) -> bool:
    try:
        return _HASHER.verify((user and user.password_hash) or _decoy(), password)
    except VerifyMismatchError:
        log.warning("A wrong password was given for account %s", user and user.id)
        return False


@cache
def _decoy() -> str:
    return _HASHER.hash(tokens.new_secret())
