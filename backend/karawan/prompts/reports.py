"""Reports of unfit prompts, from those who read or hear them."""

from enum import StrEnum

from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.accounts.models import User
from karawan.prompts.models import PromptReport


class ReportReason(StrEnum):
    MISTAKE = "mistake"
    OFFENSIVE = "offensive"
    POLITICAL = "political"
    NOT_DIALECT = "not_dialect"
    PERSONAL_DATA = "personal_data"


def report(session: Session, by: User, prompt_id: int, reason: ReportReason) -> None:
    """Count one report per person. The caller has checked that `by` was shown the prompt."""
    row = insert(PromptReport).values(prompt_id=prompt_id, user_id=by.id, reason=reason)
    session.execute(row.on_conflict_do_nothing())
