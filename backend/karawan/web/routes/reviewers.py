"""Reviewers' work: their own leaderboard, and the lead's closer look."""

from fastapi import APIRouter, Response

from karawan.verification import queue, reviewers
from karawan.web.access import Lead, Reviewer

router = APIRouter()


@router.get("/review/leaderboard")
def leaderboard(visit: Reviewer) -> Response:
    session, scope = visit.session, visit.user.scope
    return visit.page(
        "review/leaderboard.html",
        backlog=queue.backlog(session, scope),
        this_week=reviewers.work(session, scope, this_week=True),
        all_time=reviewers.work(session, scope),
    )


@router.get("/team/reviewers")
def reviewers_page(visit: Lead) -> Response:
    work = reviewers.work(visit.session, visit.user.scope)
    shared = reviewers.shared_opinions(visit.session, visit.user.scope)
    return visit.page(
        "team/reviewers.html",
        backlog=queue.backlog(visit.session, visit.user.scope),
        rows=[(each, reviewers.agreement(shared, each.reviewer.id)) for each in work],
        overall=reviewers.agreement(shared),
    )
