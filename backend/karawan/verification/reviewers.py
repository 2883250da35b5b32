"""How much each reviewer has done, how carefully, and how well they agree."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from karawan.accounts.models import User
from karawan.core.database import now
from karawan.recordings.models import Recording
from karawan.verification import ledger
from karawan.verification.models import Decision, ReviewerTotals, Verdict
from karawan.verification.status import standing

# Agreement is measured on the latest second reviews, so that it shows how the team judges now.
LATEST_SECOND_REVIEWS = 500

# What each reviewer of one recording decided, by their id.
Opinions = dict[int, Decision]


@dataclass(frozen=True)
class Work:
    reviewer: User
    verdicts: int
    accepted: int
    hasty: int
    heard_ms: int


@dataclass(frozen=True)
class Agreement:
    recordings: int
    # None where there is nothing to compare, or where every verdict was the same.
    alpha: float | None


def work(session: Session, countries: Collection[str] | None, *, this_week: bool = False) -> list[Work]:
    """Rank reviewers by the speech that they heard out, so that haste earns nothing."""
    totals = ReviewerTotals
    sums = [func.sum(each) for each in (totals.verdicts, totals.accepted, totals.hasty, totals.heard_ms)]
    query = select(User, *sums).join(totals).group_by(User.id).having(sums[0] > 0)
    if countries is not None:
        query = query.where(totals.country_code.in_(countries))
    if this_week:
        query = query.where(totals.week > now().date() - timedelta(weeks=1))
    ranked = session.execute(query.order_by(sums[-1].desc(), User.id))
    return [Work(reviewer, *map(int, figures)) for reviewer, *figures in ranked]


def shared_opinions(session: Session, countries: Collection[str] | None) -> list[Opinions]:
    """Return the latest recordings that several reviewers accepted or rejected, apart from rulings."""
    query = select(Verdict.recording_id).where(Verdict.is_second).order_by(Verdict.id.desc())
    if countries is not None:
        query = query.join(Recording).where(Recording.country_code.in_(countries))
    histories = ledger.histories(session, session.scalars(query.limit(LATEST_SECOND_REVIEWS)).all())
    found = [_opinions(history) for history in histories.values()]
    return [opinions for opinions in found if len(opinions) > 1]


def agreement(shared: Sequence[Opinions], reviewer_id: int | None = None) -> Agreement:
    """Return Krippendorff's alpha over the recordings that one reviewer judged, or over all."""
    import krippendorff
    import numpy as np

    units = [list(each.values()) for each in shared if reviewer_id is None or reviewer_id in each]
    if len({decision for unit in units for decision in unit}) < 2:
        return Agreement(len(units), None)
    counts = np.array([[unit.count(Decision.ACCEPT), unit.count(Decision.REJECT)] for unit in units])
    return Agreement(
        len(units), float(krippendorff.alpha(value_counts=counts, level_of_measurement="nominal"))
    )


def _opinions(history: Sequence[Verdict]) -> Opinions:
    return {
        verdict.reviewer_id: verdict.decision
        for verdict in standing(history)
        if verdict.reviewer_id and not verdict.is_ruling
        if verdict.decision is Decision.ACCEPT or verdict.decision is Decision.REJECT
    }
