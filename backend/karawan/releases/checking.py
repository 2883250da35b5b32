"""Reading every audio file before a release promises it. This is the long part of a build."""

import uuid
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from sqlalchemy import delete, literal, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.core import threads
from karawan.core.jobs import Run
from karawan.core.storage import Storage
from karawan.errors import Unavailable, UserError
from karawan.recordings import files
from karawan.recordings.models import Recording, Status
from karawan.releases.models import CheckedAudio, ReleaseItem

_FILES_PER_STEP = 500


def check_ahead(run: Run, release_id: int) -> None:
    """Note, step by step and holding no lock, each sound file that the release might take.

    A bad file is only passed over: its speaker may have just withdrawn. `check_rest` decides.
    """
    context = run.context
    judged = select(Recording.id, Recording.audio_key, Recording.audio_sha256).where(
        Recording.status.in_([Status.ACCEPTED, Status.REJECTED]), Recording.deleted_at.is_(None)
    )
    with context.transaction() as session:
        checked = _checked(session, release_id)
        rows = [row for row in session.execute(judged) if (row.id, row.audio_sha256) not in checked]

    def is_intact(row: Any) -> bool:
        return files.is_intact(context.storage, row.audio_key, row.audio_sha256)

    for start in range(0, len(rows), _FILES_PER_STEP):
        run.report(len(checked) + start, len(checked) + len(rows))
        step = rows[start : start + _FILES_PER_STEP]
        found = threads.mapped(is_intact, step)
        sound = [row.id for row, is_sound in zip(step, found, strict=True) if is_sound]
        with context.transaction() as session:
            _note(session, release_id, sound)
    run.report(len(checked) + len(rows), len(checked) + len(rows))


def check_rest(session: Session, storage: Storage, release_id: int) -> None:
    """Check the items that `check_ahead` did not pass, making a lost file again where that can be done."""
    checked = _checked(session, release_id)
    held = select(ReleaseItem.recording_id, ReleaseItem.sha256).where(ReleaseItem.release_id == release_id)
    for recording_id in sorted(key for key, sha256 in session.execute(held) if (key, sha256) not in checked):
        item = session.get_one(ReleaseItem, (release_id, recording_id))
        if not (files.is_intact(storage, item.audio_key, item.sha256) or _remake(storage, item)):
            raise Unavailable(
                "The audio of recording %(id)s is missing or damaged. "
                "Restore it from a backup or reject the recording, and try again.",
                id=recording_id,
            )
    session.execute(delete(CheckedAudio).where(CheckedAudio.release_id == release_id))


def _checked(session: Session, release_id: int) -> set[tuple[uuid.UUID, str]]:
    query = select(CheckedAudio.recording_id, CheckedAudio.sha256).filter_by(release_id=release_id)
    return {(key, sha256) for key, sha256 in session.execute(query)}


def _note(session: Session, release_id: int, recording_ids: Sequence[uuid.UUID]) -> None:
    # Skips any that a withdrawal has taken or is taking.
    present = (
        select(literal(release_id), Recording.id, Recording.audio_sha256)
        .where(Recording.id.in_(recording_ids))
        .with_for_update(read=True, key_share=True, skip_locked=True)
    )
    columns = ["release_id", "recording_id", "sha256"]
    session.execute(insert(CheckedAudio).from_select(columns, present).on_conflict_do_nothing())


def _remake(storage: Storage, item: ReleaseItem) -> bool:
    with suppress(FileNotFoundError, UserError):
        flac = files.derive(storage.get(item.original_key), item.trim_start_ms, item.trim_end_ms).flac
        if files.checksum(flac) == item.sha256:
            storage.put(item.audio_key, flac)
            return True
    return False
