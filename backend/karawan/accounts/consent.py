"""Consent forms, and speakers' agreement to them."""

import tomllib
from importlib.resources import files

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.accounts.models import Consent, ConsentForm, Speaker, User
from karawan.errors import Conflict


def seed(session: Session) -> None:
    form = tomllib.loads((files(__package__) / "consent.toml").read_text(encoding="utf-8"))
    session.execute(insert(ConsentForm).values(version=1, **form).on_conflict_do_nothing())


def current_form(session: Session) -> ConsentForm:
    return session.scalars(select(ConsentForm).order_by(ConsentForm.version.desc()).limit(1)).one()


def latest(session: Session, speaker: Speaker) -> Consent | None:
    return session.scalar(
        select(Consent).where(Consent.speaker_id == speaker.id).order_by(Consent.id.desc()).limit(1)
    )


def is_needed(session: Session, user: User) -> bool:
    """Say whether the user must agree to the current form before recording anything new."""
    given = user.speaker and latest(session, user.speaker)
    return given is None or given.form_version != current_form(session).version


def give(session: Session, speaker: Speaker, form_version: int) -> Consent:
    """Record agreement to the form that the speaker was shown, which must still be the current one."""
    if form_version != current_form(session).version:
        raise Conflict("The consent form has just changed. Reload the page and read the new one.")
    consent = Consent(speaker_id=speaker.id, form_version=form_version)
    session.add(consent)
    session.flush()
    return consent
