"""Passing over a prompt."""

from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.accounts.models import Speaker
from karawan.errors import N_, Invalid
from karawan.prompts import reports
from karawan.prompts.models import Objection, Prompt
from karawan.recordings import seals
from karawan.recordings.models import Skip
from karawan.recordings.seals import Offer

REASONS = {
    "hard": N_("It is hard to read"),
    Objection.NOT_DIALECT: N_("We do not say it like this"),
    Objection.MISTAKE: N_("It has a mistake"),
    Objection.OFFENSIVE: N_("It is offensive"),
    Objection.POLITICAL: N_("It is political"),
    Objection.PERSONAL_DATA: N_("It has someone's private details"),
    "other": N_("I would rather not read it"),
}


def skip(session: Session, speaker: Speaker, offer: Offer, reason: str) -> None:
    """Stop offering this prompt to the speaker, and report it where the reason blames the sentence."""
    if reason not in REASONS:
        raise Invalid("There is no reason called %(reason)s.", reason=reason)
    seals.check(seals.secret(session), offer)
    prompt = session.get(Prompt, offer.prompt_id)
    if prompt is None:
        return
    row = insert(Skip).values(speaker_id=speaker.id, prompt_id=prompt.id, reason=reason)
    session.execute(row.on_conflict_do_nothing())
    # A skip can wait on a phone for days, and says nothing of a sentence that has since been mended.
    if reason in set(Objection) and speaker.user and prompt.text == offer.text:
        reports.report(session, speaker.user, prompt.id, Objection(reason))
