"""The list of withdrawals: writing it, applying it to a restored campaign, and whom to send it to."""

from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import ARRAY, Uuid, any_, func, literal, or_, select, update
from sqlalchemy.orm import Session

from karawan.accounts import audit
from karawan.accounts.models import Tombstone, User
from karawan.accounts.paging import Page, newest_first
from karawan.core import jobs
from karawan.errors import N_
from karawan.privacy import identity, withdrawal
from karawan.privacy.models import Removal
from karawan.publishing import removal_list
from karawan.publishing.models import Download
from karawan.publishing.removal_list import Entry, RemovalList
from karawan.recordings import files, own
from karawan.recordings.models import Recording
from karawan.releases.models import Release


def current(session: Session) -> RemovalList:
    """Return the team's own list, which a restore needs. Recipients get its `for_recipients()`."""
    removals = session.scalars(select(Removal).order_by(Removal.withdrawn_at, Removal.id))
    deleted = select(Recording.id).where(Recording.deleted_at.is_not(None))
    return RemovalList(
        format="karawan-removals-1",
        removals=[Entry.model_validate(removal, from_attributes=True) for removal in removals],
        tombstones=list(session.scalars(select(Tombstone.hash).order_by(Tombstone.hash))),
        deleted_takes=list(session.scalars(deleted.order_by(Recording.id))),
    )


def apply(session: Session, path: Path) -> None:
    """Withdraw again each listed speaker who is here, and keep the list's record of those who are not."""
    listed = removal_list.read(path)
    recorded = {frozenset(ids) for ids in session.scalars(select(Removal.speaker_ids))}
    for entry in listed.removals:
        if frozenset(map(str, entry.speaker_ids)) not in recorded:
            _repeat(session, entry)
    withdrawal.bury(session, listed.tombstones)
    deleted = Recording.id == any_(literal(listed.deleted_takes, ARRAY(Uuid)))
    for recording in session.scalars(select(Recording).where(deleted, Recording.deleted_at.is_(None))).all():
        own.erase(session, recording)


def _repeat(session: Session, entry: Entry) -> None:
    # A backup from before a merge has the one person as several speakers.
    present = filter(None, (identity.find(session, speaker_id) for speaker_id in entry.speaker_ids))
    repeats = [withdrawal.withdraw(session, None, speaker) for speaker in present]
    # A backup can also hold the first files of someone who joined while it was being written.
    folders = list(map(files.speaker_folder, entry.speaker_ids))
    erasure = jobs.enqueue(session, "privacy.erase_files", folders=folders)
    # The entry replaces their records: it also knows of releases that were cut after the backup.
    for repeat in repeats:
        session.delete(repeat)
    for version, revision in entry.revisions.items():
        revised = update(Release).where(Release.version == version, Release.revision > 0)
        session.execute(revised.values(revision=revision))
    session.add(
        Removal(
            speaker_ids=list(map(str, entry.speaker_ids)),
            recording_ids=list(map(str, entry.recording_ids)),
            revisions=entry.revisions,
            countries=sorted({country for repeat in repeats for country in repeat.countries}),
            job=erasure,
            withdrawn_at=entry.withdrawn_at,
        )
    )


def listed(session: Session, start: int | None = None) -> Page[Removal]:
    return newest_first(session, select(Removal), Removal.id, start)


def copies_to_prune(session: Session) -> Sequence[Download]:
    """Return the copies that left with a voice whose withdrawal their holders have not been told of."""
    holds_the_voice = (
        select(Removal.id)
        .where(Removal.told_at.is_(None), Removal.revisions[Release.version].as_integer() > Download.revision)
        .where(or_(Download.country.is_(None), Download.country == any_(Removal.countries)))
    )
    copies = select(Download).join(Download.release).where(holds_the_voice.exists())
    return session.scalars(copies.order_by(Download.request_id, Download.id)).all()


def latest_id(session: Session) -> int | None:
    return session.scalar(select(func.max(Removal.id)))


def mark_told(session: Session, by: User | None, through_id: int) -> None:
    """`through_id` is the last removal that the admin saw, so that a later one is still shown."""
    untold = (Removal.told_at.is_(None), Removal.id <= through_id)
    session.execute(update(Removal).where(*untold).values(told_at=func.now()))
    audit.record(session, by, N_("Told recipients of withdrawals"))
