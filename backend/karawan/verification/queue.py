"""Handing recordings to reviewers, under leases."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import exists, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.accounts.models import Speaker, User
from karawan.core.database import now
from karawan.recordings.models import Recording, Status
from karawan.verification.models import Lease

LEASE = timedelta(minutes=10)


def claim(session: Session, reviewer: User, limit: int = 1) -> Sequence[Recording]:
    taken = exists().where(
        Lease.recording_id == Recording.id, Lease.reviewer_id != reviewer.id, Lease.expires_at > func.now()
    )
    query = (
        select(Recording)
        .join(Speaker)
        .where(Recording.status == Status.PENDING, Recording.deleted_at.is_(None), ~taken)
        .where(Speaker.user_id.is_distinct_from(reviewer.id))
        .order_by(Recording.created_at)
        .limit(limit)
        .with_for_update(of=Recording, skip_locked=True)
    )
    if reviewer.scope is not None:
        query = query.where(Recording.country_code.in_(reviewer.scope))
    recordings = session.scalars(query).all()
    for recording in recordings:
        hold = {"reviewer_id": reviewer.id, "expires_at": now() + LEASE}
        lease = insert(Lease).values(recording_id=recording.id, **hold)
        session.execute(lease.on_conflict_do_update(index_elements=[Lease.recording_id], set_=hold))
    return recordings
