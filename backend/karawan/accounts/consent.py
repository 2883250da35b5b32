"""Consent forms, and speakers' agreement to them."""

import re
import tomllib
from dataclasses import asdict, dataclass
from importlib.resources import files

from sqlalchemy import func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.accounts import audit
from karawan.accounts.models import Consent, ConsentForm, Speaker, User
from karawan.accounts.options import JoiningOptions
from karawan.arabic import forms
from karawan.core.database import take_turn
from karawan.errors import N_, Conflict, Invalid
from karawan.taxonomy import licences

MAX_TEXT_LENGTH = 20_000


@dataclass(frozen=True)
class OptIns:
    allows_synthesis: bool = False
    allows_public_samples: bool = False


def seed(session: Session) -> None:
    form = tomllib.loads((files(__package__) / "consent.toml").read_text(encoding="utf-8"))
    session.execute(insert(ConsentForm).values(version=1, **form).on_conflict_do_nothing())


def current_form(session: Session) -> ConsentForm:
    return session.scalars(select(ConsentForm).order_by(ConsentForm.version.desc()).limit(1)).one()


def history(session: Session) -> list[tuple[ConsentForm, int]]:
    """Return every form, newest first, with the number of speakers who agreed to it."""
    agreed = select(func.count()).where(Consent.form_version == ConsentForm.version).scalar_subquery()
    query = select(ConsentForm, agreed).order_by(ConsentForm.version.desc())
    return [(form, count) for form, count in session.execute(query)]


def publish(
    session: Session, by: User, *, replaces: int, text_ar: str, text_en: str, licence: str
) -> ConsentForm:
    """Make a new version of the form, to which everyone must agree before they record again."""
    take_turn(session, "consent form")
    current, licence = current_form(session), licences.parse(licence)
    if replaces != current.version:
        raise Conflict("Someone else has just changed the form. Copy your text, then reload the page.")
    text_ar, text_en = _checked(text_ar, licence), _checked(text_en, licence)
    if (text_ar, text_en, licence) == (_tidied(current.text_ar), _tidied(current.text_en), current.licence):
        raise Invalid("Nothing in the form has changed.")
    form = ConsentForm(version=current.version + 1, text_ar=text_ar, text_en=text_en, licence=licence)
    session.add(form)
    audit.record(session, by, N_("Changed the consent form"), version=form.version, licence=licence)
    return form


def latest(session: Session, speaker: Speaker) -> Consent | None:
    """Return the consent that covers this speaker's takes, even if a newer form awaits them."""
    return session.scalar(
        select(Consent).where(Consent.speaker_id == speaker.id).order_by(Consent.id.desc()).limit(1)
    )


def is_needed(session: Session, user: User) -> bool:
    """Say whether the user must agree to the current form before recording anything new."""
    given = latest(session, user.speaker) if user.speaker else None
    if given is None or given.form_version != current_form(session).version:
        return True
    return given.is_minor and not JoiningOptions.load(session).admits_minors


def give(session: Session, speaker: Speaker, form_version: int, *, is_minor: bool = False) -> Consent:
    """Record agreement to the form that the speaker was shown, which must still be the current one."""
    if is_minor and not (options := JoiningOptions.load(session)).admits_minors:
        raise Invalid("Thank you, but only people aged %(age)s or over can take part.", age=options.adult_age)
    if form_version != current_form(session).version:
        raise Conflict("The consent form has just changed. Reload the page and read the new one.")
    earlier = latest(session, speaker)
    if earlier and (earlier.form_version, earlier.is_minor) == (form_version, is_minor):
        return earlier
    consent = Consent(
        speaker_id=speaker.id, form_version=form_version, is_minor=is_minor, **asdict(opt_ins(earlier))
    )
    session.add(consent)
    session.flush()
    return consent


def opt_ins(consent: Consent | None) -> OptIns:
    return OptIns(consent.allows_synthesis, consent.allows_public_samples) if consent else OptIns()


def choose(session: Session, speaker: Speaker, wishes: OptIns) -> None:
    """Change the opt-ins for all of a speaker's recordings, whichever consent each was made under."""
    session.execute(update(Consent).where(Consent.speaker_id == speaker.id).values(asdict(wishes)))


def _checked(text: str, licence: str) -> str:
    text = _tidied(text)
    if len(text) > MAX_TEXT_LENGTH:
        raise Invalid("A text has at most %(limit)s characters.", limit=MAX_TEXT_LENGTH)
    # Releases obey the licence field, so it must be the licence that people read about.
    if forms.duplicate_key(licence) not in forms.duplicate_key(text):
        raise Invalid("Both texts must name the licence, %(licence)s.", licence=licence)
    return text


def _tidied(text: str) -> str:
    lines = "\n".join(forms.display(line) for line in text.splitlines())
    return re.sub(r"\n{3,}", "\n\n", lines).strip()
