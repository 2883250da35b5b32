"""A speaker's own recordings: listing, deleting and recording them again."""

import uuid
from dataclasses import dataclass

from sqlalchemy import ColumnElement, exists, select
from sqlalchemy.orm import Session, aliased

from karawan.accounts.models import Speaker
from karawan.core import jobs
from karawan.core.database import now
from karawan.errors import Conflict, NotFound
from karawan.prompts.models import Prompt, PromptStatus
from karawan.recordings import seals
from karawan.recordings.models import Recording, Status
from karawan.recordings.seals import Offer

PAGE_SIZE = 20


@dataclass(frozen=True)
class Entry:
    recording: Recording
    can_redo: bool


def listed(session: Session, speaker: Speaker, statuses: list[Status], page: int) -> list[Entry]:
    """Return one page of the speaker's recordings, newest first. Pages count from 1."""
    shown = select(Recording.id).where(_belongs_to(speaker), Recording.status.in_(statuses))
    newest_first = (Recording.created_at.desc(), Recording.id)
    shown = shown.order_by(*newest_first).offset((page - 1) * PAGE_SIZE).limit(PAGE_SIZE)
    query = select(Recording, _can_redo()).where(Recording.id.in_(shown)).order_by(*newest_first)
    return [Entry(*row) for row in session.execute(query)]


def delete(session: Session, speaker: Speaker, recording_id: uuid.UUID) -> None:
    recording = _find(session, speaker, recording_id)
    if recording is None:
        raise NotFound("There is no such recording.")
    erase(session, recording)


def offer_again(session: Session, speaker: Speaker, recording_id: uuid.UUID) -> Offer:
    """Offer the prompt of a recording that its speaker wants to do better."""
    query = select(Prompt).join(Recording).where(_belongs_to(speaker), Recording.id == recording_id)
    prompt = session.scalar(query.where(_can_redo()))
    if prompt is None:
        raise Conflict("This sentence can no longer be recorded again.")
    return seals.sealed(seals.secret(session), prompt.id, prompt.variety, prompt.text)


def supersede(session: Session, speaker: Speaker, recording_id: uuid.UUID) -> None:
    """Delete a recording now that its redo has arrived. One that reviewers have judged stays as judged."""
    recording = _find(session, speaker, recording_id)
    if recording and recording.status in (Status.PROCESSING, Status.BROKEN, Status.PENDING):
        erase(session, recording)


def _find(session: Session, speaker: Speaker, recording_id: uuid.UUID) -> Recording | None:
    query = select(Recording).where(_belongs_to(speaker), Recording.id == recording_id)
    return session.scalar(query.with_for_update())


def _belongs_to(speaker: Speaker) -> ColumnElement[bool]:
    return (Recording.speaker_id == speaker.id) & Recording.deleted_at.is_(None)


def erase(session: Session, recording: Recording) -> None:
    recording.deleted_at = now()
    jobs.add(session, "privacy.erase_recording", recording_id=str(recording.id))


def _can_redo() -> ColumnElement[bool]:
    """Say of a `Recording` that it is its speaker's last and unsuccessful try at a prompt still in use."""
    prompt, later = aliased(Prompt), aliased(Recording)
    in_use = exists().where(prompt.id == Recording.prompt_id, prompt.status == PromptStatus.APPROVED)
    redone = exists().where(
        later.speaker_id == Recording.speaker_id,
        later.prompt_id == Recording.prompt_id,
        later.created_at > Recording.created_at,
        later.deleted_at.is_(None),
    )
    return Recording.status.not_in([Status.ACCEPTED, Status.DISPUTED]) & in_use & ~redone
