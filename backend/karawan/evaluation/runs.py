"""Asking for evaluations, and following them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session, joinedload

from karawan.accounts import audit
from karawan.accounts.models import User
from karawan.core import jobs
from karawan.core.context import Context
from karawan.core.database import take_turn
from karawan.core.models import Job, JobState, Queue
from karawan.errors import N_, Conflict, NotFound
from karawan.evaluation import catalogue, transcription
from karawan.evaluation.models import Baseline, Evaluation
from karawan.evaluation.targets import ReleaseSplit, Target


@dataclass(frozen=True)
class Progress:
    """How an evaluation's jobs stand, taken together."""

    evaluation: Evaluation
    jobs: Sequence[Job]

    @property
    def is_open(self) -> bool:
        return any(job.is_open for job in self.jobs)

    @property
    def has_begun(self) -> bool:
        return any(job.state is JobState.RUNNING for job in self.jobs)

    @property
    def failed(self) -> list[Job]:
        return [job for job in self.jobs if job.state is JobState.FAILED]

    @property
    def done(self) -> int:
        return sum(job.done for job in self.jobs)

    @property
    def total(self) -> int:
        return sum(job.total or 0 for job in self.jobs)


def chosen(session: Session) -> Sequence[Baseline]:
    return session.scalars(select(Baseline).order_by(Baseline.model)).all()


def choose(session: Session, by: User | None, models: Sequence[str], *, on_dev: bool) -> None:
    """Set the models that each new release runs. With none, it runs the default for its device."""
    names = sorted(set(map(catalogue.runnable, models)))
    take_turn(session, "evaluations")
    session.execute(delete(Baseline))
    session.add_all(Baseline(model=name, on_dev=on_dev) for name in names)
    audit.record(session, by, N_("Chose the models for new releases"), models=len(names))


def baselines(context: Context) -> dict[str, bool]:
    """Return the admins' models, or else the default for this machine, each with whether it runs on dev."""
    with context.transaction() as session:
        models = {each.model: each.on_dev for each in chosen(session)}
    return models or {catalogue.DEFAULT_BASELINES[transcription.device_kind(context.settings)]: False}


def has_recordings(session: Session, target: Target) -> bool:
    return session.scalar(target.checksums().limit(1)) is not None


def request(session: Session, by: User | None, target: Target, model: str) -> Evaluation:
    if not has_recordings(session, target):
        raise Conflict("This split has no recordings to evaluate.")
    evaluation = queue(session, target, model)
    audit.record(session, by, N_("Started an evaluation"), evaluation=evaluation.id)
    return evaluation


def queue(session: Session, target: Target, model: str, parent: jobs.Run | None = None) -> Evaluation:
    """Queue a model, unless it is under way. One that failed goes on, and one that ended is run anew."""
    evaluation = find_or_add(session, target, catalogue.runnable(model), uploaded=False)
    (state,) = progress(session, [evaluation])
    if state.failed:
        retry(session, evaluation)
    elif not state.is_open:
        evaluation.shares_left = []
        job = jobs.enqueue(
            session, "evaluation.evaluate", Queue.GPU, parent=parent, evaluation_id=evaluation.id
        )
        evaluation.job_id = job.id
    return evaluation


def prelude(session: Session, target: Target) -> Job | None:
    """Return the job that is to queue a release's first evaluations, while it waits or if it failed."""
    if not isinstance(target, ReleaseSplit) or session.scalar(select(Evaluation.id).filter_by(**target.key)):
        return None
    own = Job.arguments.contains({"release_id": target.release.id})
    return session.scalar(
        select(Job).where(Job.kind == "evaluation.baselines", own, Job.state != JobState.DONE)
    )


def find_or_add(session: Session, target: Target, model: str, *, uploaded: bool) -> Evaluation:
    take_turn(session, "evaluations")
    identity = {**target.key, "model": model, "uploaded": uploaded}
    evaluation = session.scalar(select(Evaluation).filter_by(**identity)) or Evaluation(**identity)
    session.add(evaluation)
    session.flush()
    return evaluation


def get(session: Session, target: Target, evaluation_id: int) -> Evaluation:
    for evaluation in listed(session, target):
        if evaluation.id == evaluation_id:
            return evaluation
    raise NotFound("There is no such evaluation.")


def listed(session: Session, target: Target) -> Sequence[Evaluation]:
    query = select(Evaluation).filter_by(**target.key).options(joinedload(Evaluation.recognizer))
    return session.scalars(query.order_by(Evaluation.id)).all()


def progress(session: Session, evaluations: Sequence[Evaluation]) -> list[Progress]:
    roots = [evaluation.job_id for evaluation in evaluations if evaluation.job_id]
    families = defaultdict(list)
    for job in session.scalars(select(Job).where(or_(Job.id.in_(roots), Job.parent_id.in_(roots)))):
        families[job.id if job.id in roots else job.parent_id].append(job)
    return [Progress(evaluation, families[evaluation.job_id]) for evaluation in evaluations]


def retry(session: Session, evaluation: Evaluation) -> None:
    for job in progress(session, [evaluation])[0].failed:
        jobs.retry(session, job)


def resume(session: Session, target: Target) -> list[int]:
    """Retry all that failed on a target, and return the jobs to wait for, interrupted ones among them."""
    waiting = []
    if job := prelude(session, target):
        waiting.append(job.id)
        if not job.is_open:
            jobs.retry(session, job)
    for state in progress(session, listed(session, target)):
        if state.evaluation.job_id and (state.failed or state.is_open):
            retry(session, state.evaluation)
            waiting.append(state.evaluation.job_id)
    return waiting


def remove(session: Session, by: User | None, evaluation: Evaluation) -> None:
    """Take an evaluation and its scores away. Its hypotheses stay, so running it again is quick."""
    audit.record(session, by, N_("Removed an evaluation"), evaluation=evaluation.id)
    session.delete(evaluation)
