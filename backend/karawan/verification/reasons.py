"""Why a recording is rejected, and the rules that a set of reasons obeys."""

from collections.abc import Collection

from karawan.errors import N_, Invalid
from karawan.verification.models import Decision

REASONS = {
    "unclear.noise": N_("Background noise"),
    "unclear.speakers": N_("More than one voice"),
    "unclear.echo": N_("Echo"),
    "unclear.volume": N_("Too quiet"),
    "mismatch.complete": N_("A different sentence"),
    "mismatch.partial": N_("Part of the sentence differs"),
    "mismatch.minor": N_("A word or two differ"),
    "silence": N_("Long silence"),
    "dialect": N_("Not this dialect"),
    "other": N_("Another reason"),
}
# The headings under which pages list the reasons, by the part of a code before its dot.
GROUPS = {"unclear": N_("Unclear sound"), "mismatch": N_("Does not match the text")}


def group_of(reason: str) -> str:
    return reason.partition(".")[0]


def by_heading() -> dict[str, list[str]]:
    listed: dict[str, list[str]] = {}
    for reason in REASONS:
        listed.setdefault(GROUPS.get(group_of(reason), N_("Something else")), []).append(reason)
    return listed


def check(decision: Decision, reasons: Collection[str], comment: str) -> None:
    """Raise an error that names the broken rule, if there is one."""
    if unknown := sorted(set(reasons) - REASONS.keys()):
        raise Invalid("There is no reason called %(reason)s.", reason=unknown[0])
    if decision is Decision.REJECT and not reasons:
        raise Invalid("A rejection needs at least one reason.")
    if decision is not Decision.REJECT and reasons:
        raise Invalid("Only a rejection has reasons.")
    groups = [group_of(reason) for reason in set(reasons)]
    if repeated := sorted(group for group in groups if groups.count(group) > 1):
        raise Invalid("Give at most one reason from the group %(group)s.", group=repeated[0])
    if "other" in reasons and not comment.strip():
        raise Invalid("The reason “other” needs a comment.")
