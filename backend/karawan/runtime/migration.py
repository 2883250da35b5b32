"""Bringing a database up to this version's schema."""

from importlib.resources import files

from sqlalchemy import func, select, text
from sqlalchemy.orm import Session

from karawan.accounts import consent
from karawan.core.database import take_turn
from karawan.errors import Conflict
from karawan.taxonomy import seeding


def revision_of(session: Session) -> str | None:
    if session.scalar(select(func.to_regclass("alembic_version"))) is None:
        return None
    return session.scalars(text("SELECT version_num FROM alembic_version")).first()


def is_latest(revision: str | None) -> bool:
    """Answer from the migrations' file names, since importing Alembic would slow every command's start."""
    versions = (files("karawan_migrations") / "versions").iterdir()
    known = sorted(file.name.partition("_")[0] for file in versions if file.name.endswith(".py"))
    if revision is not None and revision not in known:
        raise Conflict("This campaign was last opened by a newer Karawan. Upgrade Karawan to open it.")
    return revision == known[-1]


def migrate(session: Session, revision: str = "head") -> None:
    """Processes that start at once take turns, and all but the first find nothing left to do."""
    from alembic import command
    from alembic.config import Config

    take_turn(session, "migration")
    config = Config(attributes={"connection": session.connection()})
    config.set_main_option("script_location", "karawan_migrations:")
    command.upgrade(config, revision)


def bring_up_to_date(session: Session) -> None:
    if not is_latest(revision_of(session)):
        migrate(session)
        seeding.seed(session)
        consent.seed(session)
