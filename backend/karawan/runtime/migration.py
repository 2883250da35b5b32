"""Bringing a database up to this version's schema."""

from importlib.resources import files

from sqlalchemy import func, select, text
from sqlalchemy.orm import Session

from karawan.core.database import take_turn
from karawan.errors import Conflict


def is_current(session: Session) -> bool:
    """Answer without importing Alembic, which would slow every command's start."""
    if session.scalar(select(func.to_regclass("alembic_version"))) is None:
        return False
    stored = session.scalar(text("SELECT version_num FROM alembic_version"))
    known = sorted(
        file.name.partition("_")[0]
        for file in (files("karawan_migrations") / "versions").iterdir()
        if file.name.endswith(".py")
    )
    if stored not in known:
        raise Conflict("This campaign was last opened by a newer Karawan. Upgrade Karawan to open it.")
    return bool(stored == known[-1])


def upgrade(session: Session) -> None:
    from alembic import command
    from alembic.config import Config

    take_turn(session, "migration")
    config = Config(attributes={"connection": session.connection()})
    config.set_main_option("script_location", "karawan_migrations:")
    command.upgrade(config, "head")
