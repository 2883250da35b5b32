"""What each person should do next, which their home page tells them."""

from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from karawan.accounts.models import Role, Speaker, User
from karawan.core import jobs
from karawan.core.models import JobState
from karawan.errors import N_
from karawan.prompts import queue as prompt_queue
from karawan.recordings.models import Recording, Status
from karawan.releases.models import Release
from karawan.taxonomy.models import Dialect
from karawan.verification import queue as review_queue


@dataclass(frozen=True)
class Step:
    path: str
    title: str
    done: bool = False


@dataclass(frozen=True)
class Chore:
    path: str
    title: str
    count: int
    # Where counting stopped early.
    or_more: bool = False


@dataclass(frozen=True)
class Guidance:
    """`first_steps` is empty once they are all done."""

    first_steps: list[Step] = field(default_factory=list)
    chores: list[Chore] = field(default_factory=list)


def guidance_for(session: Session, user: User) -> Guidance:
    if not user.is_at_least(Role.REVIEWER):
        return Guidance()
    steps = _first_steps(session, user) if user.is_at_least(Role.LEAD) else []
    chores = [chore for chore in _chores(session, user) if chore.count]
    return Guidance([] if all(step.done for step in steps) else steps, chores)


def _first_steps(session: Session, user: User) -> list[Step]:
    def has(query: Select[Any], country: Any = None) -> bool:
        if country is not None and user.scope is not None:
            query = query.where(country.in_(user.scope))
        return session.scalar(query.limit(1)) is not None

    approved = prompt_queue.Filters(view=prompt_queue.View.APPROVED)
    speakers = select(Speaker.id).join(Dialect)
    accepted = select(Recording.id).filter_by(status=Status.ACCEPTED)
    steps = [
        Step(
            "/prompts",
            N_("Add sentences, and approve them"),
            bool(prompt_queue.page(session, user, approved)),
        ),
        Step(
            "/team/invitations", N_("Invite volunteers to record them"), has(speakers, Dialect.country_code)
        ),
        Step("/review", N_("Review the first recordings"), has(accepted, Recording.country_code)),
    ]
    if user.is_at_least(Role.ADMIN):
        leads = select(User.id).filter_by(role=Role.LEAD)
        under_way = steps[-1].done
        steps.insert(0, Step("/admin/people", N_("Appoint a lead for each country"), under_way or has(leads)))
        steps.append(Step("/releases", N_("Create the first release"), has(select(Release.id))))
    return steps


def _chores(session: Session, user: User) -> list[Chore]:
    pending, disputed = review_queue.backlog(session, user.scope)
    chores = [Chore("/review", N_("Recordings to review"), pending)]
    if user.is_at_least(Role.LEAD):
        chores.append(Chore("/review/disputes", N_("Recordings for you to rule on"), disputed))
        for view, title in [
            (prompt_queue.View.WAITING, N_("Prompts to approve")),
            (prompt_queue.View.REPORTED, N_("Prompts that were reported")),
        ]:
            count = prompt_queue.count(session, user, view)
            chores.append(Chore(f"/prompts/queue?view={view}", title, count, count == prompt_queue.MAX_COUNT))
    if user.is_at_least(Role.ADMIN):
        failed = sum(
            n for (_, state), n in jobs.unfinished_counts(session).items() if state is JobState.FAILED
        )
        chores.append(Chore("/admin/jobs", N_("Jobs that failed"), failed))
    return chores
