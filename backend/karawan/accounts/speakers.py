"""Creating speakers."""

import secrets
from dataclasses import dataclass

from sqlalchemy.orm import Session

from karawan.accounts.models import AgeGroup, Gender, Speaker, User
from karawan.taxonomy.models import Dialect

_BIRDS = ("كروان", "بلبل", "هدهد", "يمام", "نورس", "حسون", "سنونو", "شحرور", "عندليب", "قمري", "دوري", "حجل")


@dataclass(frozen=True)
class Profile:
    dialect: Dialect
    gender: Gender | None = None
    age_group: AgeGroup | None = None


def new_alias() -> str:
    """Return a bird and a number, which is all that other people see of a speaker."""
    return f"{secrets.choice(_BIRDS)} {1000 + secrets.randbelow(9000)}"


def create(
    session: Session, profile: Profile, *, user: User | None = None, source_hash: str | None = None
) -> Speaker:
    speaker = Speaker(
        user=user,
        source_hash=source_hash,
        alias=new_alias(),
        dialect=profile.dialect,
        gender=profile.gender,
        age_group=profile.age_group,
    )
    session.add(speaker)
    session.flush()
    return speaker
