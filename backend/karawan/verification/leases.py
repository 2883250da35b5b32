"""Leases, which keep two reviewers from doing the same work, and lapse when one walks away."""

import uuid
from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import Select, delete, func, select, text, update
from sqlalchemy.orm import Session

from karawan.accounts.models import User
from karawan.verification.models import Lease

LIFETIME = timedelta(minutes=10)

# Leases the `id` of a relation called `found`, and returns it unless someone else holds it. That is
# tested against the lease as it is now, whatever the statement's snapshot shows.
GRANT = f"""
    INSERT INTO lease (recording_id, reviewer_id, claimed_at, expires_at)
    SELECT id, :reviewer, now(), now() + interval '{LIFETIME.total_seconds()} seconds' FROM found
    ON CONFLICT (recording_id) DO UPDATE
    SET reviewer_id = excluded.reviewer_id, claimed_at = excluded.claimed_at, expires_at = excluded.expires_at
    WHERE lease.reviewer_id = excluded.reviewer_id OR lease.expires_at <= now()
    RETURNING recording_id
"""
_GRANT_ONE = text(f"WITH found AS (SELECT CAST(:recording AS uuid) AS id) {GRANT}")
_END = text("""
    DELETE FROM lease WHERE recording_id = :recording AND (reviewer_id = :reviewer OR expires_at <= now())
    RETURNING CASE WHEN reviewer_id = :reviewer THEN now() - claimed_at END
""")


def grant(session: Session, reviewer: User, recording_id: uuid.UUID) -> None:
    """Give `reviewer` a recording that the caller has locked, unless someone else holds it."""
    session.execute(_GRANT_ONE, {"recording": recording_id, "reviewer": reviewer.id})


def end(session: Session, reviewer: User, recording_id: uuid.UUID) -> float | None:
    """Free a recording that `reviewer` has judged. Return for how many ms they held it, if they did."""
    held: timedelta | None = session.scalar(_END, {"recording": recording_id, "reviewer": reviewer.id})
    return None if held is None else held / timedelta(milliseconds=1)


def renew(session: Session, reviewer: User, recording_ids: Collection[uuid.UUID]) -> list[uuid.UUID]:
    """Extend these leases, and return the recordings that `reviewer` has lost."""
    if not recording_ids:
        return []
    renewal = update(Lease).where(Lease.recording_id.in_(_held(reviewer, recording_ids)))
    kept = set(
        session.scalars(renewal.values(expires_at=func.now() + LIFETIME).returning(Lease.recording_id))
    )
    return [recording_id for recording_id in recording_ids if recording_id not in kept]


def release(session: Session, reviewer: User, recording_ids: Collection[uuid.UUID]) -> None:
    session.execute(delete(Lease).where(Lease.recording_id.in_(_held(reviewer, recording_ids))))


def _held(reviewer: User, recording_ids: Collection[uuid.UUID]) -> Select[uuid.UUID]:
    # A locked lease is being ended or taken over, and to wait for it could deadlock with its taker.
    held = select(Lease.recording_id).where(Lease.reviewer_id == reviewer.id)
    return held.where(Lease.recording_id.in_(recording_ids)).with_for_update(skip_locked=True)
