"""What each person should do next, which their home page tells them."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from karawan.accounts import consent
from karawan.accounts.models import Role, Speaker, User
from karawan.core import jobs
from karawan.core.models import JobState
from karawan.errors import N_
from karawan.privacy import removals
from karawan.prompts import queue as prompt_queue
from karawan.publishing import access
from karawan.publishing.models import AccessStatus
from karawan.recordings import own, progress
from karawan.recordings.models import Recording, Status
from karawan.releases.models import Release
from karawan.releases.options import CreditOptions
from karawan.taxonomy.models import Dialect
from karawan.verification import queue as review_queue


@dataclass(frozen=True)
class Step:
    path: str
    title: str
    hint: str
    done: bool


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

    first_steps: list[Step]
    chores: list[Chore]

    @property
    def next_step(self) -> Step:
        """A step that was passed over, such as a consent form left as it is, does not hold up the rest."""
        reached = max((place for place, step in enumerate(self.first_steps) if step.done), default=0)
        return next(step for step in self.first_steps[reached:] + self.first_steps if not step.done)


def guidance_for(session: Session, user: User) -> Guidance:
    steps = _lead_steps(session, user) if user.is_at_least(Role.LEAD) else []
    if user.is_at_least(Role.ADMIN):
        steps = _admin_steps(session, *steps)
    chores = [chore for chore in _chores(session, user) if chore.count]
    return Guidance([] if all(step.done for step in steps) else steps, chores)


def _has(session: Session, query: Select[Any]) -> bool:
    return session.scalar(query.limit(1)) is not None


def _lead_steps(session: Session, user: User) -> list[Step]:
    approved = prompt_queue.Filters(view=prompt_queue.View.APPROVED)
    speakers = select(Speaker.id).join(Dialect)
    accepted = select(Recording.id).filter_by(status=Status.ACCEPTED)
    if user.scope is not None:
        speakers = speakers.where(Dialect.country_code.in_(user.scope))
        accepted = accepted.where(Recording.country_code.in_(user.scope))
    return [
        Step(
            "/prompts",
            N_("Add sentences, and approve them"),
            N_("Paste them, or bring a file or a chat export. Volunteers see only those that are approved."),
            bool(prompt_queue.page(session, user, approved)),
        ),
        Step(
            "/team/invitations",
            N_("Invite volunteers to record them"),
            N_("One link serves a whole group. This step is done when the first of them joins."),
            _has(session, speakers),
        ),
        Step(
            "/review",
            N_("Review the first recordings"),
            N_("Listen, and accept the good ones. Speakers see why the others were not accepted."),
            _has(session, accepted),
        ),
    ]


def _admin_steps(session: Session, prompts: Step, invite: Step, review: Step) -> list[Step]:
    """Put the admin's own steps around those of a lead, which an admin may also take."""
    released = _has(session, select(Release.id))
    return [
        Step(
            "/admin/consent",
            N_("Check the consent form"),
            N_("Say who runs the campaign, and settle the licence before anyone records."),
            invite.done or consent.current_form(session).version > 1,
        ),
        Step(
            "/admin/people",
            N_("Appoint a lead for each country"),
            N_("Leads take the next three steps in their own countries. You can also take them yourself."),
            review.done or _has(session, select(User.id).filter_by(role=Role.LEAD)),
        ),
        prompts,
        invite,
        review,
        Step(
            f"/admin#{CreditOptions.name}",
            N_("Name the corpus and its publisher"),
            N_("Researchers cite them, and they head each datasheet."),
            released or CreditOptions.load(session) != CreditOptions(),
        ),
        Step(
            "/releases",
            N_("Create the first release"),
            N_("It freezes the accepted speech, which researchers can then ask for."),
            released,
        ),
    ]


def _chores(session: Session, user: User) -> list[Chore]:
    chores = []
    if user.is_at_least(Role.REVIEWER):
        pending, disputed = review_queue.backlog(session, user.scope)
        chores.append(Chore("/review", N_("Recordings to review"), pending))
    if user.is_at_least(Role.LEAD):
        chores.append(Chore("/review/disputes", N_("Recordings for you to rule on"), disputed))
        for view, title in [
            (prompt_queue.View.WAITING, N_("Prompts to approve")),
            (prompt_queue.View.REPORTED, N_("Prompts that were reported")),
        ]:
            count = prompt_queue.count(session, user, view)
            chores.append(Chore(f"/prompts/queue?view={view}", title, count, count == prompt_queue.MAX_COUNT))
    if user.is_at_least(Role.ADMIN):
        chores += _admin_chores(session)
    if user.speaker:
        latest = own.listed(session, user.speaker, progress.OUTCOMES["rejected"], page=1)
        count = sum(entry.can_redo for entry in latest)
        title = N_("Your sentences to record again")
        chores.append(Chore("/recordings?show=rejected", title, count, count == own.PAGE_SIZE))
    return chores


def _admin_chores(session: Session) -> list[Chore]:
    asking = access.listed(session, AccessStatus.WAITING)
    copies = removals.copies_to_prune(session)
    failed = sum(n for (_, state), n in jobs.unfinished_counts(session).items() if state is JobState.FAILED)
    return [
        Chore("/access-requests", N_("Researchers who ask for access"), len(asking.rows), bool(asking.older)),
        Chore("/admin/withdrawals", N_("Copies that hold a withdrawn voice"), len(copies)),
        Chore("/admin/jobs", N_("Jobs that failed"), failed),
    ]
