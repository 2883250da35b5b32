"""Deleting rows that have served their purpose."""

from datetime import timedelta

from sqlalchemy import delete, func

from karawan.accounts.models import Token
from karawan.core.context import Context
from karawan.core.models import Allowance, Job, JobState, Queue

EVERY_S = 3600


def tidy(context: Context) -> None:
    with context.transaction() as session:
        session.execute(delete(Token).where(Token.expires_at < func.now()))
        session.execute(delete(Allowance).where(Allowance.resets_at < func.now()))
        # There is one of these for every take. Other jobs are few, and pages show their outcome.
        finished = delete(Job).where(Job.queue == Queue.AUDIO, Job.state == JobState.DONE)
        session.execute(finished.where(Job.finished_at < func.now() - timedelta(days=7)))
