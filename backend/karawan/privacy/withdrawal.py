"""Erasing a speaker. The rows go in the caller's transaction, and the files in a job that it queues."""

import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import ARRAY, Text, any_, delete, func, literal, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.accounts import audit, invitations, managing
from karawan.accounts.models import FormerSpeaker, Speaker, Tombstone, User
from karawan.core import jobs
from karawan.core.models import Job
from karawan.errors import N_
from karawan.evaluation import erasure
from karawan.privacy import identity
from karawan.privacy.models import Removal
from karawan.publishing import archives, snapshots
from karawan.recordings import files
from karawan.recordings.models import Recording, Tally
from karawan.releases import revising, summary
from karawan.releases.models import Release, ReleaseItem
from karawan.stats import cache


@dataclass(frozen=True)
class Footprint:
    recordings: int
    versions: Sequence[str]


def footprint(session: Session, speaker: Speaker) -> Footprint:
    """Say what a withdrawal would take, for the person who is asked to confirm it."""
    recordings = session.scalar(select(func.sum(Tally.recordings)).filter_by(speaker_id=speaker.id))
    holding = revising.holding(identity.ids_of(session, speaker))
    return Footprint(int(recordings or 0), list(session.scalars(holding.with_only_columns(Release.version))))


def withdraw(session: Session, by: User | None, speaker: Speaker) -> Removal:
    """Erase a speaker's account, recordings, hypotheses and queued work, and revise their releases."""
    identity.hold(session, speaker)
    ids = identity.ids_of(session, speaker)
    takes = session.execute(
        select(Recording.id, Recording.original_sha256, Recording.audio_sha256).filter_by(
            speaker_id=speaker.id
        )
    ).all()
    released = session.execute(
        select(ReleaseItem.recording_id, ReleaseItem.sha256, ReleaseItem.country).where(
            ReleaseItem.speaker_id.in_(ids)
        )
    ).all()
    audit.record(session, by, N_("Withdrew a speaker"), speaker=str(speaker.id))

    heard = [*(take.audio_sha256 for take in takes), *(item.sha256 for item in released)]
    erasure.forget(session, set(filter(None, heard)))
    cache.forget(session)
    revised = _revise_releases(session, ids)
    folders = [*map(files.speaker_folder, ids), *archives.retire(session, [each.id for each in revised])]
    _drop_jobs(session, [take.id for take in takes])
    merged = session.scalars(select(FormerSpeaker.source_hash).filter_by(speaker_id=speaker.id))
    bury(session, [speaker.source_hash, *merged, *(take.original_sha256 for take in takes)])
    if speaker.user:
        erase_account(session, by, speaker.user)
    session.execute(delete(Speaker).where(Speaker.id == speaker.id))

    removal = Removal(
        speaker_ids=list(map(str, ids)),
        recording_ids=sorted({str(item.recording_id) for item in released}),
        revisions={release.version: release.revision for release in revised},
        countries=sorted({item.country for item in released}),
        job=jobs.enqueue(session, "privacy.erase_files", folders=folders),
    )
    session.add(removal)
    session.flush()
    return removal


def erase_account(session: Session, by: User | None, user: User) -> None:
    """Delete an account. What it did for the team, such as its verdicts, stays under no name."""
    # The command line can always make another admin, and a restore must never be refused.
    if by is not None:
        managing.require_another_admin(session, user)
    invitations.revoke_made_by(session, user)
    session.execute(delete(User).where(User.id == user.id))


def bury(session: Session, hashes: Iterable[str | None]) -> None:
    if rows := [{"hash": each} for each in hashes if each]:
        session.execute(insert(Tombstone).on_conflict_do_nothing(), rows)


def _revise_releases(session: Session, speaker_ids: Sequence[uuid.UUID]) -> Sequence[Release]:
    holding = session.scalars(revising.holding(speaker_ids))
    hidden = {release.id: set(summary.of(release).hidden_dialects) for release in holding}
    revised = revising.remove(session, speaker_ids)
    snapshots.unseal(session, [release.id for release in revised])
    for release in revised:
        if set(summary.of(release).hidden_dialects) - hidden[release.id]:
            erasure.forget_demographics(session, release.id)
    return revised


def _drop_jobs(session: Session, recording_ids: Sequence[uuid.UUID]) -> None:
    theirs = any_(literal(list(map(str, recording_ids)), ARRAY(Text)))
    session.execute(delete(Job).where(Job.arguments["recording_id"].astext == theirs))
