"""Asking for an evaluation."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from karawan.core import jobs
from karawan.core.database import take_turn
from karawan.core.models import JobState, Queue
from karawan.evaluation.models import Evaluation
from karawan.releases.models import Release, Split


def request(session: Session, release: Release, model: str, parent: jobs.Run | None = None) -> Evaluation:
    """Queue `model` on the release's test split, or queue it again if it failed."""
    take_turn(session, "evaluations")
    identity = {"release_id": release.id, "model": model, "split": Split.TEST}
    evaluation = session.scalar(select(Evaluation).filter_by(**identity))
    if evaluation is None:
        evaluation = Evaluation(**identity)
        session.add(evaluation)
        session.flush()
        evaluation.job = jobs.enqueue(
            session, "evaluation.evaluate", Queue.GPU, parent=parent, evaluation_id=evaluation.id
        )
    elif evaluation.job and evaluation.job.state is JobState.FAILED:
        jobs.retry(session, evaluation.job)
    return evaluation
