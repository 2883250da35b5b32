"""The only writer of verdicts. It keeps each recording equal to what its verdicts make of it."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence

from sqlalchemy import ARRAY, Uuid, any_, bindparam, delete, select, text
from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import set_committed_value

from karawan.arabic import forms
from karawan.recordings.models import Recording, Status
from karawan.verification.models import SecondReview, Verdict
from karawan.verification.options import ReviewOptions
from karawan.verification.planning import opaque
from karawan.verification.status import outcome_of, standing

Histories = defaultdict[uuid.UUID, list[Verdict]]

_IDS = any_(bindparam("ids", type_=ARRAY(Uuid)))
_HISTORIES = select(Verdict).where(Verdict.recording_id == _IDS).order_by(Verdict.id)
_DROP_SECOND_REVIEWS = (
    delete(SecondReview).where(SecondReview.recording_id == _IDS).execution_options(synchronize_session=False)
)
# One statement however many recordings change, so that the triggers lock their totals in one order.
_UPDATE = text(f"""
    UPDATE recording SET status = new.status, transcript = new.transcript
    FROM unnest({opaque("ids", "uuid[]")}, {opaque("statuses", "text[]")}, {opaque("transcripts", "text[]")})
        AS new (id, status, transcript)
    WHERE recording.id = new.id
""")


def histories(session: Session, recording_ids: Iterable[uuid.UUID]) -> Histories:
    """Return each recording's verdicts, oldest first."""
    found: Histories = defaultdict(list)
    for verdict in session.scalars(_HISTORIES, {"ids": list(recording_ids)}):
        found[verdict.recording_id].append(verdict)
    return found


def append(
    session: Session,
    entries: Sequence[tuple[Recording, Verdict]],
    earlier: Histories | None = None,
    options: ReviewOptions | None = None,
) -> None:
    """Add a verdict to each recording. The caller has locked them, and passes what it read since."""
    ids = [recording.id for recording, _verdict in entries]
    earlier = histories(session, ids) if earlier is None else earlier
    options = options or ReviewOptions.load(session)
    if earlier:
        session.execute(_DROP_SECOND_REVIEWS, {"ids": ids})
    for recording, verdict in entries:
        verdict.recording_id = recording.id
        session.add(verdict)
    session.flush()
    for recording, verdict in entries:
        history = [*earlier.get(recording.id, ()), verdict]
        outcome = outcome_of(history)
        set_committed_value(recording, "status", outcome.status)
        set_committed_value(recording, "transcript", outcome.correction or forms.transcript(recording.text))
        _ask_for_second_review(session, recording, history, options.second_review_percent)
    statuses = [recording.status.value for recording, _verdict in entries]
    transcripts = [recording.transcript for recording, _verdict in entries]
    session.execute(_UPDATE, {"ids": ids, "statuses": statuses, "transcripts": transcripts})


def _ask_for_second_review(
    session: Session, recording: Recording, history: Sequence[Verdict], percent: int
) -> None:
    # The id is random, and an undo cannot draw it again.
    if recording.id.int % 100 >= percent or recording.status not in (Status.ACCEPTED, Status.REJECTED):
        return
    first, *others = standing(history)
    if first.reviewer_id and not first.is_ruling and not others:
        session.add(
            SecondReview(
                recording_id=recording.id,
                country_code=recording.country_code,
                first_reviewer_id=first.reviewer_id,
            )
        )
