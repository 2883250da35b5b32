"""Giving verdicts, and taking them back."""

import uuid
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from karawan.accounts import audit
from karawan.accounts.models import Role, Speaker, User
from karawan.arabic import forms
from karawan.errors import N_, Conflict, Forbidden, Invalid, NotFound
from karawan.recordings.models import Recording, Status
from karawan.verification import leases, ledger
from karawan.verification import reasons as rules
from karawan.verification.models import Decision, Verdict
from karawan.verification.options import ReviewOptions
from karawan.verification.status import outcome_of, standing

# Takes end in a moment of silence, which nobody need sit through.
HEARD_OUT = 0.8

_LOCK = (
    select(Recording, select(Speaker.user_id).where(Speaker.id == Recording.speaker_id).scalar_subquery())
    .where(Recording.id == bindparam("id"), Recording.deleted_at.is_(None))
    .with_for_update(of=Recording, key_share=True)
    .execution_options(populate_existing=True)
)


@dataclass(frozen=True)
class Receipt:
    verdict_id: int
    status: Status


def give(
    session: Session,
    reviewer: User,
    recording_id: uuid.UUID,
    decision: Decision,
    reasons: Collection[str] = (),
    comment: str = "",
    *,
    transcript: str | None = None,
    heard_ms: float | None = None,
    ruling: bool = False,
) -> Receipt:
    """Record a verdict. A repeat changes nothing, and a change of mind replaces the earlier one.

    A lead's verdict is a ruling if the recording is disputed or was ruled on, or if `ruling` is set.
    `heard_ms` is how much of the audio was played, by default the time since it was claimed.
    """
    verdict = _draft(reviewer, decision, reasons, comment, transcript)
    recording = _lock(session, reviewer, recording_id)
    earlier = ledger.histories(session, [recording_id])
    stand = standing(earlier.get(recording_id, ()))
    held_ms = leases.end(session, reviewer, recording_id)

    # A lead may turn their own verdict into a ruling, or give anew a ruling that was overturned.
    last_ruling = [each for each in stand if each.is_ruling][-1:]
    repeatable = last_ruling or ([] if ruling else stand)
    if repeated := next((each for each in repeatable if _content(each) == _content(verdict)), None):
        return Receipt(repeated.id, recording.status)

    options = ReviewOptions.load(session)
    contested = recording.status is Status.DISPUTED or bool(last_ruling)
    if ruling or (contested and reviewer.is_at_least(Role.LEAD) and decision is not Decision.UNSURE):
        _make_ruling(session, reviewer, recording, verdict)
    else:
        opinions = {each.reviewer_id: each.id for each in stand if each.reviewer_id and not each.is_ruling}
        verdict.replaces_id = opinions.pop(reviewer.id, None)
        verdict.is_second = bool(opinions)
        verdict.quorum = options.verdicts_needed
    heard_ms = held_ms if heard_ms is None else heard_ms
    verdict.is_hasty = heard_ms is not None and heard_ms < HEARD_OUT * recording.duration_ms
    ledger.append(session, [(recording, verdict)], earlier, options)
    return Receipt(verdict.id, recording.status)


def undo(session: Session, reviewer: User, verdict_id: int) -> Receipt:
    """Take one's own verdict back, and hold its recording again. A repeat changes nothing."""
    verdict = session.get(Verdict, verdict_id)
    if verdict is None or verdict.reviewer_id != reviewer.id:
        raise NotFound("You gave no such verdict.")
    recording = _lock(session, reviewer, verdict.recording_id)
    earlier = ledger.histories(session, [recording.id])
    if verdict in standing(earlier[recording.id]):
        ledger.append(session, [(recording, undoing(verdict, reviewer))], earlier)
        leases.grant(session, reviewer, recording.id)
        if verdict.is_ruling:
            audit.record(session, reviewer, N_("Took back a ruling"), recording=str(recording.id))
    return Receipt(verdict.id, recording.status)


def undoing(verdict: Verdict, by: User) -> Verdict:
    return Verdict(reviewer_id=by.id, replaces_id=verdict.id)


def accept_as_verified(session: Session, recordings: Iterable[Recording]) -> None:
    """Accept freshly imported recordings on the word of their corpus's makers."""
    ledger.append(session, [(recording, Verdict(decision=Decision.ACCEPT)) for recording in recordings])


def rejection_reasons(session: Session, recording_ids: Sequence[uuid.UUID]) -> dict[uuid.UUID, list[str]]:
    """Return the reasons for which each recording stands rejected. Those that do not are left out."""
    histories = ledger.histories(session, recording_ids)
    return {key: reasons for key, history in histories.items() if (reasons := outcome_of(history).reasons)}


def refuse_own_speech(reviewer: User, speakers_account: int | None) -> None:
    if speakers_account == reviewer.id:
        raise Forbidden("Nobody verifies their own speech.")


def _draft(
    reviewer: User, decision: Decision, reasons: Collection[str], comment: str, transcript: str | None
) -> Verdict:
    comment = forms.display(comment)
    rules.check(decision, reasons, comment)
    if transcript is not None:
        transcript = forms.transcript(forms.display(transcript))
        if decision is not Decision.ACCEPT:
            raise Invalid("Only an acceptance can correct the transcript.")
        if not forms.duplicate_key(transcript):
            raise Invalid("A corrected transcript needs at least one word.")
    return Verdict(
        reviewer_id=reviewer.id,
        decision=decision,
        reasons=sorted(set(reasons)),
        comment=comment,
        transcript=transcript,
    )


def _content(verdict: Verdict) -> tuple[object, ...]:
    return verdict.reviewer_id, verdict.decision, verdict.reasons, verdict.comment, verdict.transcript


def _lock(session: Session, reviewer: User, recording_id: uuid.UUID) -> Recording:
    recording, speakers_account = session.execute(_LOCK, {"id": recording_id}).first() or (None, None)
    if recording is None or not reviewer.acts_in(recording.country_code):
        raise NotFound("There is no such recording.")
    refuse_own_speech(reviewer, speakers_account)
    if recording.status in (Status.PROCESSING, Status.BROKEN):
        raise Conflict("This recording has no audio to judge.")
    return recording


def _make_ruling(session: Session, lead: User, recording: Recording, verdict: Verdict) -> None:
    if not lead.is_at_least(Role.LEAD):
        raise Forbidden("Your role does not allow this.")
    if verdict.decision is Decision.UNSURE:
        raise Invalid("A ruling accepts or rejects.")
    verdict.is_ruling = True
    audit.record(session, lead, N_("Ruled on a recording"), recording=str(recording.id))
