from karawan.core.jobs import Run
from karawan.prompts import drafts


def expire_draft(run: Run, draft_id: int) -> None:
    with run.context.transaction() as session:
        drafts.discard(session, draft_id)
