"""Test sets that were made elsewhere. Their audio is copied into storage, where every worker finds it."""

import os
import re
import uuid
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sqlalchemy import delete, exists, func, insert, select
from sqlalchemy.orm import Session

from karawan.accounts import audit
from karawan.accounts.models import User
from karawan.audio import RATE
from karawan.core import jobs
from karawan.core.context import Context
from karawan.core.database import take_turn
from karawan.core.storage import Storage
from karawan.errors import N_, Conflict, Invalid, NotFound, UserError
from karawan.evaluation import manifests, targets
from karawan.evaluation.models import OutsideClip, OutsideSet
from karawan.evaluation.segments import Segment
from karawan.recordings.files import checksum

MAX_FIELD_VALUES = 100
MAX_LABEL_LENGTH = 100

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,39}")
_NOT_LABELS = {"audio_filepath", "text", "pred_text", "duration", "offset", "id", "sha256"}
_PROBLEMS_SHOWN = 10


def register(
    context: Context,
    name: str,
    segments: Sequence[Segment],
    normalizer: str,
    report: Callable[[int], None],
    upload_id: str = "",
) -> OutsideSet:
    """Add a set whole or not at all, since scores on part of one could not be compared with anyone's.

    Attempts with the same `upload_id` share a folder, so one that was killed leaves nothing behind.
    """
    folder = f"test-sets/{upload_id or uuid.uuid4().hex}"
    with context.transaction() as session:
        if registered := _in_folder(session, folder):
            return registered
        check_name(session, name)
    rows = _rows(segments)
    try:
        audio = _copy(context.storage, folder, segments, report)
        speakers = {row["speaker"] for row in rows}
        with context.transaction() as session:
            take_turn(session, "outside sets")
            check_name(session, name)
            outside_set = OutsideSet(
                name=name,
                normalizer=normalizer,
                folder=folder,
                clips=len(rows),
                seconds=sum(each["sample_count"] for each in audio) / RATE,
                speakers=None if "" in speakers else len(speakers),
                fields=sorted({field for row in rows for field in row["labels"]}),
            )
            session.add(outside_set)
            session.flush()
            clips = [row | each for row, each in zip(rows, audio, strict=True)]
            session.execute(insert(OutsideClip).values(set_id=outside_set.id), clips)
            audit.record(session, None, N_("Added a test set"), test_set=name)
    except BaseException:
        # A commit whose answer was lost may have taken effect.
        with context.transaction() as session:
            if not _in_folder(session, folder):
                context.storage.delete_under(folder)
        raise
    return outside_set


def listed(session: Session) -> Sequence[OutsideSet]:
    return session.scalars(select(OutsideSet).order_by(OutsideSet.name)).all()


def get(session: Session, name: str) -> OutsideSet:
    for outside_set in listed(session):
        if outside_set.name.lower() == name.lower():
            return outside_set
    raise NotFound("There is no test set %(name)s.", name=name)


def remove(session: Session, by: User | None, outside_set: OutsideSet) -> int:
    """Remove a set with its evaluations, and return the id of the job that deletes its audio."""
    session.execute(delete(OutsideSet).filter_by(id=outside_set.id))
    audit.record(session, by, N_("Removed a test set"), test_set=outside_set.name)
    return jobs.add(session, "evaluation.discard", folder=outside_set.folder)


def check_name(session: Session, name: str) -> None:
    if not _NAME.fullmatch(name):
        raise Invalid("A test set's name is up to 40 Latin letters, digits, dots and hyphens.")
    if session.scalar(select(exists().where(func.lower(OutsideSet.name) == name.lower()))):
        raise Conflict("There is already a test set %(name)s.", name=name)


def _in_folder(session: Session, folder: str) -> OutsideSet | None:
    return session.scalar(select(OutsideSet).filter_by(folder=folder))


def _rows(segments: Sequence[Segment]) -> list[dict[str, Any]]:
    lines = [segment.line for segment in segments]
    labels = [_labels(line) for line in lines]
    values = defaultdict(set)
    for each in labels:
        for field, value in each.items():
            values[field].add(value)
    return [
        {
            "line": line.number,
            "path": line.audio_name,
            "text": line.text("text"),
            "speaker": line.speaker[: 3 * MAX_LABEL_LENGTH],
            "labels": {
                field: value for field, value in each.items() if len(values[field]) <= MAX_FIELD_VALUES
            },
        }
        for line, each in zip(lines, labels, strict=True)
    ]


def _labels(line: manifests.Line) -> dict[str, str]:
    plain = {
        manifests.storable(field).strip().lower(): manifests.storable(value).strip()
        for field, value in line.fields.items()
        if isinstance(value, str | int | float)
    }
    return {
        field: value
        for field, value in plain.items()
        if field not in _NOT_LABELS and all(0 < len(each) <= MAX_LABEL_LENGTH for each in (field, value))
    }


def _copy(
    storage: Storage, folder: str, segments: Sequence[Segment], report: Callable[[int], None]
) -> list[dict[str, Any]]:
    from karawan.audio import conversion

    def copy(segment: Segment) -> dict[str, Any] | str:
        try:
            sound = segment.sound()
        except UserError as error:
            return f"{segment.line.audio_name}: {error}"
        flac = conversion.to_flac(sound)
        sha256 = checksum(flac)
        storage.put(targets.outside_audio_key(folder, sha256), flac)
        return {"sha256": sha256, "sample_count": len(sound.samples)}

    copied, problems = [], []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for done, result in enumerate(pool.map(copy, segments), 1):
            if isinstance(result, str):
                problems.append(result)
            else:
                copied.append(result)
            report(done)
    if problems:
        raise Invalid(
            "The test set was not added, because %(count)s of its files cannot be read: %(problems)s",
            count=len(problems),
            problems="".join(f"\n  {problem}" for problem in problems[:_PROBLEMS_SHOWN]),
        )
    return copied
