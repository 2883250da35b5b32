"""Keeping what models wrote."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.evaluation import erasure, manifests
from karawan.evaluation.models import Hypothesis, Recognizer
from karawan.evaluation.targets import Target, is_among
from karawan.evaluation.transcription import Heard


def recognizer(
    session: Session, model: str, identity: Mapping[str, Any], parameters: int | None
) -> Recognizer:
    """Find or add the recognizer of this identity."""
    row = {"model": model, **identity}
    session.execute(insert(Recognizer).values(**row, parameters=parameters).on_conflict_do_nothing())
    return session.scalars(select(Recognizer).filter_by(**row)).one()


def stored(session: Session, recognizer_id: int, target: Target) -> dict[str, Any]:
    """Return the rows that a recognizer has for the target's audio, by checksum."""
    # Fetched, not joined: the planner expects no rows of a new recognizer, and would loop over both tables.
    checksums = session.scalars(target.checksums()).all()
    rows = session.execute(
        select(Hypothesis.audio_sha256, Hypothesis.text, Hypothesis.looped, Hypothesis.device).where(
            Hypothesis.recognizer_id == recognizer_id, is_among(Hypothesis.audio_sha256, checksums)
        )
    )
    return {row.audio_sha256: row for row in rows}


def store(
    session: Session, recognizer_id: int, target: Target, heard: Mapping[str, Heard], device: str | None
) -> None:
    """Keep what was heard, by checksum, except of audio that has left the target since it was read.

    A failure is not kept, so the next run tries that recording again.
    """
    erasure.hold_off(session)
    checksums = target.checksums()
    present = set(session.scalars(checksums.where(is_among(checksums.selected_columns[0], heard))))
    rows = [
        {
            "audio_sha256": sha256,
            "text": manifests.storable(heard[sha256].text),
            "looped": heard[sha256].looped,
        }
        # In one order, so that two writers of the same audio cannot deadlock.
        for sha256 in sorted(present)
        if not heard[sha256].error
    ]
    if rows:
        adding = insert(Hypothesis).values(recognizer_id=recognizer_id, device=device)
        session.execute(adding.on_conflict_do_nothing(), rows)
