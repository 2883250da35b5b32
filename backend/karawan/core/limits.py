"""Rate limits, counted in the database so that they hold across processes."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import case, func
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.core.models import Allowance
from karawan.errors import TooFast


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
        fresh = insert(Allowance).values(key=key, used=1, resets_at=func.now() + self.per)
        lapsed = Allowance.resets_at <= func.now()
        counted = fresh.on_conflict_do_update(
            index_elements=[Allowance.key],
            set_={
                "used": case((lapsed, 1), else_=Allowance.used + 1),
                "resets_at": case((lapsed, fresh.excluded.resets_at), else_=Allowance.resets_at),
            },
        )
        if session.scalars(counted.returning(Allowance.used)).one() > self.times:
            raise TooFast("That is too many tries for now. Wait a few minutes.")
