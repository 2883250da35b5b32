"""How much one speaker has recorded, and what that comes to in volunteer hours."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from karawan.recordings.models import Status, Tally

# What speakers are told of each status: they need not know that reviewers disagree.
OUTCOMES = {
    "waiting": [Status.PROCESSING, Status.PENDING, Status.DISPUTED],
    "accepted": [Status.ACCEPTED],
    "rejected": [Status.REJECTED, Status.BROKEN],
}


@dataclass(frozen=True)
class Amount:
    recordings: int = 0
    duration_ms: int = 0

    @property
    def minutes(self) -> float:
        return self.duration_ms / 60_000


def of(session: Session, speaker_id: uuid.UUID) -> dict[str, Amount]:
    """Return an amount for each of `OUTCOMES`."""
    sums = select(Tally.status, func.sum(Tally.recordings), func.sum(Tally.duration_ms))
    rows = session.execute(sums.where(Tally.speaker_id == speaker_id).group_by(Tally.status))
    by_status = {status: Amount(int(count), int(duration_ms)) for status, count, duration_ms in rows}
    return {
        outcome: total(by_status.get(status, Amount()) for status in statuses)
        for outcome, statuses in OUTCOMES.items()
    }


def total(amounts: Iterable[Amount]) -> Amount:
    amounts = list(amounts)
    return Amount(sum(each.recordings for each in amounts), sum(each.duration_ms for each in amounts))


def toward_goal(amounts: dict[str, Amount]) -> Amount:
    """Speech counts from the moment that it is stored, until it is rejected."""
    return total([amounts["accepted"], amounts["waiting"]])


def volunteer_hours(accepted: Amount, minutes_per_hour: int) -> float:
    """Round down to a tenth, so that a statement never claims more than was earned."""
    return accepted.duration_ms // (minutes_per_hour * 6000) / 10
