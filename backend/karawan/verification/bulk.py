"""Rejecting many of a speaker's recordings at once, with a way back."""

import uuid
from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from karawan.accounts import audit
from karawan.accounts.models import Speaker, User
from karawan.arabic import forms
from karawan.core.database import now
from karawan.errors import N_, Invalid, NotFound
from karawan.recordings.models import Recording, Status
from karawan.verification import ledger, verdicts
from karawan.verification import reasons as rules
from karawan.verification.models import BulkRejection, Decision, Verdict
from karawan.verification.status import standing

UNDECIDED = (Status.PENDING, Status.DISPUTED)
NOT_REJECTED = (*UNDECIDED, Status.ACCEPTED)


def reject(
    session: Session,
    lead: User,
    speaker: Speaker,
    reasons: Collection[str],
    comment: str = "",
    *,
    statuses: Collection[Status] = NOT_REJECTED,
    only: Collection[uuid.UUID] | None = None,
) -> BulkRejection:
    """Rule against the speaker's recordings that have one of `statuses`, or against `only` those."""
    reasons, comment = sorted(set(reasons)), forms.display(comment)
    rules.check(Decision.REJECT, reasons, comment)
    verdicts.refuse_own_speech(lead, speaker.user_id)
    chosen = [Recording.status.in_(statuses), Recording.deleted_at.is_(None)]
    recordings = _lock(session, speaker, *chosen, *([] if only is None else [Recording.id.in_(only)]))
    if not recordings:
        raise Invalid("That choice leaves no recording to reject.")
    bulk = BulkRejection(speaker_id=speaker.id, recordings=len(recordings), reasons=reasons)
    session.add(bulk)
    session.flush()
    ruling = {"decision": Decision.REJECT, "reasons": reasons, "comment": comment, "is_ruling": True}
    ledger.append(
        session, [(each, Verdict(reviewer_id=lead.id, bulk_id=bulk.id, **ruling)) for each in recordings]
    )
    audit.record(session, lead, N_("Rejected in bulk"), speaker=str(speaker.id), recordings=len(recordings))
    return bulk


def undo(session: Session, lead: User, speaker: Speaker, bulk_id: int) -> None:
    """Give each recording back the status that its other verdicts make. A repeat changes nothing."""
    bulk = session.get(BulkRejection, bulk_id, with_for_update=True)
    if bulk is None or bulk.speaker_id != speaker.id:
        raise NotFound("There is no such bulk rejection.")
    verdicts.refuse_own_speech(lead, speaker.user_id)
    if bulk.undone_at:
        return
    bulk.undone_at = now()
    rejected = select(Verdict.recording_id).where(Verdict.bulk_id == bulk.id)
    recordings = _lock(session, speaker, Recording.id.in_(rejected))
    earlier = ledger.histories(session, [recording.id for recording in recordings])
    undos = [
        (recording, verdicts.undoing(verdict, lead))
        for recording in recordings
        for verdict in standing(earlier[recording.id])
        if verdict.bulk_id == bulk.id
    ]
    ledger.append(session, undos, earlier)
    audit.record(session, lead, N_("Undid a bulk rejection"), speaker=str(speaker.id), recordings=len(undos))


def undoable(session: Session, speaker: Speaker) -> Sequence[BulkRejection]:
    query = select(BulkRejection).filter_by(speaker_id=speaker.id, undone_at=None)
    return session.scalars(query.order_by(BulkRejection.id.desc())).all()


def _lock(session: Session, speaker: Speaker, *conditions: ColumnElement[bool]) -> Sequence[Recording]:
    query = select(Recording).where(Recording.speaker_id == speaker.id, *conditions)
    return session.scalars(query.order_by(Recording.id).with_for_update()).all()
