"""Giving verdicts."""

import uuid
from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import ARRAY, Uuid, any_, delete, literal, select
from sqlalchemy.orm import Session

from karawan.accounts.models import User
from karawan.errors import Conflict, Forbidden
from karawan.recordings import access
from karawan.recordings.models import Recording, Status
from karawan.verification import reasons as rules
from karawan.verification.models import Decision, Lease, Verdict
from karawan.verification.status import status_of


def give(
    session: Session,
    reviewer: User,
    recording_id: uuid.UUID,
    decision: Decision,
    reasons: Collection[str] = (),
    comment: str = "",
) -> Recording:
    rules.check(decision, reasons, comment)
    recording = access.get(session, reviewer, recording_id, lock=True)
    if recording.speaker.user_id == reviewer.id:
        raise Forbidden("Nobody verifies their own speech.")
    if recording.status in (Status.PROCESSING, Status.BROKEN):
        raise Conflict("This recording has no audio to judge.")
    verdicts = list(session.scalars(select(Verdict).where(Verdict.recording_id == recording_id)))
    if not any(verdict.reviewer_id == reviewer.id for verdict in verdicts):
        verdict = Verdict(
            recording_id=recording_id,
            reviewer_id=reviewer.id,
            decision=decision,
            reasons=sorted(set(reasons)),
            comment=comment,
        )
        session.add(verdict)
        recording.status = status_of(each.decision for each in [*verdicts, verdict])
        session.execute(delete(Lease).where(Lease.recording_id == recording_id))
    return recording


def accept_as_verified(session: Session, recordings: Iterable[Recording]) -> None:
    """Accept freshly imported recordings on the word of their corpus's makers."""
    for recording in recordings:
        session.add(Verdict(recording_id=recording.id, decision=Decision.ACCEPT))
        recording.status = status_of([Decision.ACCEPT])


def rejection_reasons(session: Session, recording_ids: Sequence[uuid.UUID]) -> dict[uuid.UUID, list[str]]:
    """Return the reasons for which each of these rejected recordings stands rejected."""
    found: dict[uuid.UUID, set[str]] = {}
    rows = select(Verdict.recording_id, Verdict.reasons).where(
        Verdict.recording_id == any_(literal(list(recording_ids), ARRAY(Uuid)))
    )
    for recording_id, reasons in session.execute(rows.where(Verdict.decision == Decision.REJECT)):
        found.setdefault(recording_id, set()).update(reasons)
    return {recording_id: sorted(reasons) for recording_id, reasons in found.items()}
