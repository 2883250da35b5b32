"""Finding a speaker by any id that they have had, and holding them still."""

import uuid

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from karawan.accounts import users
from karawan.accounts.models import FormerSpeaker, Speaker
from karawan.arabic import forms
from karawan.core.database import take_turn
from karawan.errors import Conflict, NotFound
from karawan.recordings import uploads
from karawan.recordings.models import Recording
from karawan.releases import versions


def find(session: Session, speaker_id: uuid.UUID) -> Speaker | None:
    former = session.get(FormerSpeaker, speaker_id)
    return session.get(Speaker, former.speaker_id if former else speaker_id)


def get(session: Session, typed: str) -> Speaker:
    """Find a speaker by their id, present or former, or by their account's name or their alias."""
    try:
        speaker = find(session, uuid.UUID(typed.strip()))
    except ValueError:
        speaker = _named(session, typed)
    if speaker is None:
        raise NotFound("There is no speaker %(name)s. They may have withdrawn already.", name=typed)
    return speaker


def _named(session: Session, name: str) -> Speaker | None:
    user = users.find(session, name)
    aliased = select(Speaker).where(func.lower(Speaker.alias) == func.lower(forms.display(name)))
    found = {*session.scalars(aliased.limit(2)), user.speaker if user else None} - {None}
    if len(found) > 1:
        raise Conflict("More than one speaker is called %(name)s. Give the id.", name=name)
    return next(iter(found), None)


def ids_of(session: Session, speaker: Speaker) -> list[uuid.UUID]:
    former = select(FormerSpeaker.id).filter_by(speaker_id=speaker.id).order_by(FormerSpeaker.id)
    return [speaker.id, *session.scalars(former)]


def hold(session: Session, speaker: Speaker) -> None:
    """Wait for all that is writing this speaker's rows or files, and keep it waiting until the commit."""
    versions.hold_still(session)
    take_turn(session, "corpus import")
    uploads.hold(session, speaker.id)
    # Recordings before their speaker, which is the order in which verdicts and jobs lock them.
    session.execute(
        select(Recording.id).filter_by(speaker_id=speaker.id).order_by(Recording.id).with_for_update()
    )
    if not session.scalar(select(Speaker.id).filter_by(id=speaker.id).with_for_update()):
        raise NotFound("There is no speaker %(name)s. They may have withdrawn already.", name=speaker.id)
