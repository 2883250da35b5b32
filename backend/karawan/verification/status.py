"""The one rule that turns verdicts into a status."""

from collections.abc import Iterable

from karawan.recordings.models import Status
from karawan.verification.models import Decision


def status_of(decisions: Iterable[Decision]) -> Status:
    given = set(decisions)
    if not given:
        return Status.PENDING
    if given == {Decision.ACCEPT}:
        return Status.ACCEPTED
    if given == {Decision.REJECT}:
        return Status.REJECTED
    return Status.DISPUTED
