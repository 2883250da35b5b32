"""Alembic's entry point, for Karawan's own start-up and for the `alembic` command."""

from alembic import context
from sqlalchemy import Connection

from karawan.core.database import Base
from karawan.core.settings import Settings
from karawan.runtime import features
from karawan.runtime.startup import open_database


def migrate(connection: Connection) -> None:
    features.import_each("models")
    context.configure(connection=connection, target_metadata=Base.metadata)
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    with open_database(Settings.load()) as engine, engine.begin() as opened:
        migrate(opened)
