"""A small campaign to try Karawan on."""

from importlib.resources import files

from sqlalchemy import select
from sqlalchemy.orm import Session

from karawan.accounts import users
from karawan.accounts.models import Role, User
from karawan.core.settings import Settings
from karawan.prompts import batches, intake
from karawan.prompts.models import Batch
from karawan.prompts.reading.files import read_text
from karawan.taxonomy import dialects
from karawan.taxonomy.models import Variety

_COUNTRY = "EG"
_TEAM = {"volunteer-1": Role.VOLUNTEER, "volunteer-2": Role.VOLUNTEER, "lead": Role.LEAD, "admin": Role.ADMIN}


def settings_for(real: Settings) -> Settings:
    """Return settings that touch none of the real campaign's data."""
    return Settings.model_construct(
        data_dir=real.data_dir / "demo", public_url=real.public_url, runner_python=real.runner_python
    )


def populate(session: Session) -> list[User]:
    """Add the starter prompts and the team, where they are missing, and return the team."""
    if session.scalar(select(Batch.id).limit(1)) is None:
        dialect = dialects.get(session, _COUNTRY)
        for variety in Variety:
            text = (files(__package__) / "starter_prompts" / f"{variety}.txt").read_text(encoding="utf-8")
            screened = intake.screen(
                session, None, read_text(text), dialect, variety, title="Model-written starter prompts"
            )
            if batch := intake.commit(session, None, screened):
                batches.approve(session, None, batch.id)
    return [
        users.find(session, name) or users.create(session, name, role, [_COUNTRY])
        for name, role in _TEAM.items()
    ]
