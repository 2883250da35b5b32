"""Reports of unfit prompts, from those who read or hear them."""

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.accounts.models import User
from karawan.errors import NotFound
from karawan.prompts.models import Objection, Prompt, PromptReport, PromptStatus
from karawan.prompts.options import PromptOptions


def report(session: Session, by: User, prompt_id: int, reason: Objection) -> None:
    """Count one report per person, and suspend the prompt after a few.

    The caller has checked that `by` was shown the prompt.
    """
    # Locked, so that reports that arrive together count each other.
    prompt = session.get(Prompt, prompt_id, with_for_update={"key_share": True}, populate_existing=True)
    if prompt is None:
        raise NotFound("There is no such prompt.")
    in_service = prompt.status in (PromptStatus.APPROVED, PromptStatus.SUSPENDED)
    row = insert(PromptReport).values(prompt_id=prompt_id, user_id=by.id, reason=reason, is_open=in_service)
    session.execute(row.on_conflict_do_nothing())
    count = select(func.count()).where(PromptReport.prompt_id == prompt_id, PromptReport.is_open)
    if in_service and session.scalars(count).one() >= PromptOptions.load(session).reports_to_suspend:
        prompt.status = PromptStatus.SUSPENDED
