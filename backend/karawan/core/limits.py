"""Rate limits, counted in the database so that they hold across processes."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import text
from sqlalchemy.orm import Session

from karawan.errors import TooFast

_COUNT = text("""
    INSERT INTO allowance AS kept (key, used, resets_at) VALUES (:key, 1, now() + :per)
    ON CONFLICT (key) DO UPDATE SET
        used = CASE WHEN kept.resets_at > now() THEN kept.used + 1 ELSE 1 END,
        resets_at = CASE WHEN kept.resets_at > now() THEN kept.resets_at ELSE excluded.resets_at END
    RETURNING used
""")


@dataclass(frozen=True)
class Rate:
    name: str
    times: int
    per: timedelta

    def spend(self, session: Session, who: object) -> None:
        """Count one use by `who`, and refuse it if that is one too many.

        The count is part of the session's transaction. Where failures must count, as wrong passwords
        do, spend in a transaction of its own.
        """
        key = hashlib.sha256(f"{self.name}\n{who}".encode(errors="replace")).hexdigest()
        if session.connection().scalars(_COUNT, {"key": key, "per": self.per}).one() > self.times:
            raise TooFast("That is too many tries for now. Wait a few minutes.")
