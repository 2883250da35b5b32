"""Opening a campaign: every entry point begins here."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from sqlalchemy import Engine, event
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import sessionmaker

from karawan.core import jobs, postgres
from karawan.core.context import Context
from karawan.core.database import create_engine
from karawan.core.settings import Settings
from karawan.core.storage import open_storage
from karawan.errors import Unavailable
from karawan.runtime import features, migration


@contextmanager
def open_campaign(settings: Settings, *, migrate: bool = True) -> Iterator[Context]:
    """Reach the database, starting and migrating it where needed, and let go of it afterwards."""
    features.import_each("models")
    with open_database(settings) as engine:
        sessions = sessionmaker(engine, expire_on_commit=False)
        context = Context(settings, engine, sessions, open_storage(settings))
        if migrate:
            with context.transaction() as session:
                migration.bring_up_to_date(session)
        if settings.redis_url:
            from karawan.runtime import broker

            jobs.dispatch_after_commit(sessions, broker.sender(broker.connect(settings.redis_url)))
        yield context


@contextmanager
def open_database(settings: Settings) -> Iterator[Engine]:
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    engine = create_engine(settings.database_url or postgres.URL)
    with ExitStack() as cleanup:
        if settings.database_url is None:
            server = postgres.EmbeddedPostgres(settings.data_dir / "postgres")
            cleanup.enter_context(server.in_use())

            # Asked at every new connection, so that a server that was killed comes back by itself.
            @event.listens_for(engine, "do_connect")
            def locate(_dialect: object, _record: object, _args: object, options: dict[str, Any]) -> None:
                options.update(host=server.socket_folder(), port=5432)

        cleanup.callback(engine.dispose)
        try:
            yield engine
        except OperationalError as error:
            raise Unavailable("The database cannot be reached: %(cause)s", cause=error.orig) from error
