"""Creating speakers, and their aliases."""

import uuid
from dataclasses import dataclass

from sqlalchemy.orm import Session

from karawan.accounts import names
from karawan.accounts.models import AgeGroup, Gender, Speaker, User
from karawan.errors import NotFound
from karawan.taxonomy.models import Dialect


@dataclass(frozen=True)
class Profile:
    dialect: Dialect
    gender: Gender | None = None
    age_group: AgeGroup | None = None


def create(
    session: Session,
    profile: Profile,
    *,
    user: User | None = None,
    alias: str = "",
    source_hash: str | None = None,
) -> Speaker:
    """Make a speaker. Their alias, which is all that others see of them, is drawn at random if not given."""
    if alias:
        alias = names.claim(session, alias, user)
    else:
        # Nobody signs in as an imported speaker, and an import must not hold a lock for each one.
        alias = names.free_alias(session) if user else names.new_alias()
    speaker = Speaker(
        user=user,
        source_hash=source_hash,
        alias=alias,
        dialect=profile.dialect,
        gender=profile.gender,
        age_group=profile.age_group,
    )
    session.add(speaker)
    session.flush()
    return speaker


def with_account(session: Session, speaker_id: uuid.UUID) -> tuple[Speaker, User]:
    speaker = session.get(Speaker, speaker_id)
    if speaker is None or speaker.user is None:
        raise NotFound("This speaker has no account.")
    return speaker, speaker.user


def rename(session: Session, speaker: Speaker, alias: str) -> None:
    """Change an alias. Someone who joined by invitation has no other name, so theirs follows it."""
    if names.tidied(alias) == speaker.alias:
        return
    alias = names.claim(session, alias, speaker.user)
    if speaker.user and speaker.user.name == speaker.alias:
        speaker.user.name = alias
    speaker.alias = alias
