"""The site's sections, as the header and the home page list them."""

from dataclasses import dataclass

from karawan.accounts.models import Role, User
from karawan.errors import N_


@dataclass(frozen=True)
class Section:
    path: str
    role: Role
    title: str
    purpose: str
    # Its pages that do not lie under `path`.
    others: tuple[str, ...] = ()


SECTIONS = (
    Section("/record", Role.VOLUNTEER, N_("Record"), N_("Read short sentences aloud in your dialect.")),
    Section(
        "/recordings",
        Role.VOLUNTEER,
        N_("My recordings"),
        N_("Hear your takes, and see which were accepted."),
    ),
    Section("/standings", Role.VOLUNTEER, N_("Standings"), N_("See how you and your country are doing.")),
    Section(
        "/review", Role.REVIEWER, N_("Review"), N_("Listen to new recordings, and accept or reject them.")
    ),
    Section("/prompts", Role.LEAD, N_("Prompts"), N_("Add the sentences that volunteers will read.")),
    Section("/team", Role.LEAD, N_("Team"), N_("Invite volunteers, and see what is still missing.")),
    Section("/stats", Role.LEAD, N_("Statistics"), N_("The corpus in tables and charts.")),
    Section(
        "/releases",
        Role.ADMIN,
        N_("Releases"),
        N_("Freeze the accepted speech, and benchmark models on it."),
        ("/access-requests", "/models", "/test-sets"),
    ),
    Section("/admin", Role.ADMIN, N_("Admin"), N_("Settings, people, dialects and jobs.")),
)


def sections_for(user: User | None) -> list[Section]:
    return [section for section in SECTIONS if user and user.is_at_least(section.role)]
