"""What an entry point opens once, and hands to pages, commands and jobs."""

from contextlib import AbstractContextManager
from dataclasses import dataclass

from sqlalchemy import Engine
from sqlalchemy.orm import Session, sessionmaker

from karawan.core.settings import Settings
from karawan.core.storage import Storage


@dataclass(frozen=True)
class Context:
    settings: Settings
    engine: Engine
    sessions: sessionmaker[Session]
    storage: Storage

    def transaction(self) -> AbstractContextManager[Session]:
        """Open a session that commits when the block ends well, and rolls back otherwise."""
        return self.sessions.begin()
