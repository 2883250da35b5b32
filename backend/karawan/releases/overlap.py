"""Keeping the splits' texts apart."""

import uuid

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import aliased

from karawan.prompts.models import Prompt
from karawan.recordings.models import Recording
from karawan.releases.models import SpeakerSplit


def read_in_other_split(speaker_id: uuid.UUID) -> ColumnElement[bool]:
    """Say of a `Prompt` whether someone in another split than this speaker's has recorded it.

    It is false of every prompt for a speaker who has no split yet.
    """
    own = select(SpeakerSplit.split).where(SpeakerSplit.speaker_id == speaker_id).scalar_subquery()
    take, theirs = aliased(Recording), aliased(SpeakerSplit)
    read = (
        select(take.id)
        .join(theirs, theirs.speaker_id == take.speaker_id)
        .where(take.prompt_id == Prompt.id, take.deleted_at.is_(None), theirs.split != own)
        .correlate(Prompt)
    )
    return own.is_not(None) & read.exists()
