"""Choosing what a speaker reads next."""

from collections.abc import Sequence

from sqlalchemy import Select, exists, select
from sqlalchemy.orm import Session

from karawan.accounts.models import Speaker
from karawan.prompts.models import Prompt, PromptDialect, PromptStatus
from karawan.recordings.models import Recording
from karawan.taxonomy.models import Variety


def offered(speaker: Speaker) -> Select[Prompt]:
    """Select the approved prompts of the speaker's dialect and country, and the formal ones."""
    own = exists().where(
        PromptDialect.prompt_id == Prompt.id,
        PromptDialect.dialect_code.in_([speaker.dialect_code, speaker.dialect.country_code]),
    )
    return select(Prompt).where(
        Prompt.status == PromptStatus.APPROVED, own | (Prompt.variety != Variety.DIALECT)
    )


def next_prompts(session: Session, speaker: Speaker, limit: int = 10) -> Sequence[Prompt]:
    recorded = exists().where(Recording.prompt_id == Prompt.id, Recording.speaker_id == speaker.id)
    return session.scalars(offered(speaker).where(~recorded).order_by(Prompt.id).limit(limit)).all()
