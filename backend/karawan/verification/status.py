"""The one rule that turns a recording's verdicts into its status, reasons and transcript."""

from collections.abc import Sequence
from dataclasses import dataclass

from karawan.recordings.models import Status
from karawan.verification.models import Decision, Verdict


@dataclass(frozen=True)
class Outcome:
    status: Status
    reasons: list[str]
    correction: str | None


def standing(history: Sequence[Verdict]) -> list[Verdict]:
    """Return the verdicts that have been neither undone nor replaced."""
    replaced = {verdict.replaces_id for verdict in history if verdict.replaces_id}
    return [verdict for verdict in history if verdict.decision and verdict.id not in replaced]


def outcome_of(history: Sequence[Verdict]) -> Outcome:
    """`history` is every verdict on one recording, oldest first.

    The latest ruling decides alone. Without one, any doubt or disagreement makes a dispute, and
    verdicts that agree decide once there are enough of them.
    """
    verdicts = standing(history)
    deciding = [verdict for verdict in verdicts if verdict.is_ruling][-1:] or verdicts
    decisions = {verdict.decision for verdict in deciding}
    if Decision.UNSURE in decisions or len(decisions) > 1:
        status = Status.DISPUTED
    elif not any(count >= verdict.quorum for count, verdict in enumerate(deciding, 1)):
        status = Status.PENDING
    else:
        status = Status.ACCEPTED if Decision.ACCEPT in decisions else Status.REJECTED
    reasons = {reason for verdict in deciding for reason in verdict.reasons if status is Status.REJECTED}
    # Each reviewer is shown the text as last corrected, so the last correction includes the others.
    # One that came after the ruling that decides has no say.
    heeded = verdicts[: verdicts.index(deciding[-1]) + 1] if deciding else []
    correction = next((verdict.transcript for verdict in reversed(heeded) if verdict.transcript), None)
    return Outcome(status, sorted(reasons), correction)
