"""Making one speaker of two who are the same person."""

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from karawan.accounts import audit, consent
from karawan.accounts.models import Consent, FormerSpeaker, Speaker, User
from karawan.errors import N_, Conflict, Invalid
from karawan.privacy import identity, withdrawal
from karawan.recordings.models import Recording
from karawan.releases.models import SpeakerSplit, Split
from karawan.stats import cache
from karawan.verification import ledger, status, verdicts
from karawan.verification.models import Verdict


def merge(session: Session, by: User | None, kept: Speaker, gone: Speaker) -> None:
    """Give `kept` the recordings of `gone`, whose account is deleted. Published releases do not change."""
    if kept.id == gone.id:
        raise Invalid("These are one speaker already.")
    if kept.user and gone.user and not kept.user.is_at_least(gone.user.role):
        raise Conflict("The account that would be deleted has the higher role. Merge the other way round.")
    identity.hold(session, kept)
    identity.hold(session, gone)
    audit.record(session, by, N_("Merged two speakers"), speaker=str(kept.id), merged=str(gone.id))

    _move_recordings(session, kept, gone)
    _move_consents(session, kept, gone)
    _mend_split(session, kept, gone)
    _undo_verdicts_on_own_speech(session, kept, [user for user in (kept.user, gone.user) if user])
    session.execute(update(FormerSpeaker).filter_by(speaker_id=gone.id).values(speaker_id=kept.id))
    session.add(FormerSpeaker(id=gone.id, speaker_id=kept.id, source_hash=gone.source_hash))
    cache.forget(session)

    account = gone.user
    session.execute(delete(Speaker).where(Speaker.id == gone.id))
    if account and kept.user:
        withdrawal.erase_account(session, by, account)
    elif account:
        kept.user_id = account.id


def _move_recordings(session: Session, kept: Speaker, gone: Speaker) -> None:
    theirs = update(Recording).where(Recording.speaker_id == gone.id)
    # A phone may have sent one take under both accounts, and an upload id is unique to a speaker.
    taken = select(Recording.upload_id).where(Recording.speaker_id == kept.id).correlate(None)
    session.execute(theirs.where(Recording.upload_id.in_(taken)).values(upload_id=None))
    session.execute(theirs.values(speaker_id=kept.id, country_code=kept.dialect.country_code))


def _move_consents(session: Session, kept: Speaker, gone: Speaker) -> None:
    """An opt-in holds only if both accounts gave it."""
    given = [each for speaker in (kept, gone) if (each := consent.latest(session, speaker))]
    session.execute(
        update(Consent)
        .where(Consent.speaker_id.in_([kept.id, gone.id]))
        .values(
            speaker_id=kept.id,
            allows_synthesis=all(each.allows_synthesis for each in given),
            allows_public_samples=all(each.allows_public_samples for each in given),
        )
    )


def _mend_split(session: Session, kept: Speaker, gone: Speaker) -> None:
    """Train wins over dev, and dev over test: a voice that models have learnt from cannot test them."""
    rows = session.scalars(select(SpeakerSplit).where(SpeakerSplit.speaker_id.in_([kept.id, gone.id]))).all()
    known = {split for row in rows for split in (row.split, row.mended_from)}
    if splits := [split for split in Split if split in known]:
        mended_from = splits[-1] if len(splits) > 1 else None
        session.merge(SpeakerSplit(speaker_id=kept.id, split=splits[0], mended_from=mended_from))


def _undo_verdicts_on_own_speech(session: Session, speaker: Speaker, accounts: list[User]) -> None:
    for account in accounts:
        judged = select(Verdict.recording_id).where(Verdict.reviewer_id == account.id)
        own = select(Recording).where(Recording.speaker_id == speaker.id, Recording.id.in_(judged))
        for recording in session.scalars(own).all():
            for verdict in status.standing(ledger.histories(session, [recording.id])[recording.id]):
                if verdict.reviewer_id == account.id:
                    ledger.append(session, [(recording, verdicts.undoing(verdict, account))])
