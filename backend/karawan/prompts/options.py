from pydantic import Field

from karawan.core.options import Options
from karawan.errors import N_


class PromptOptions(Options):
    name = "prompts"
    heading = N_("Prompts")

    reports_to_suspend: int = Field(
        3,
        title=N_("Reports that suspend a prompt"),
        description=N_(
            "When this many people have reported a prompt, it is not served until a lead decides."
        ),
        ge=1,
        le=100,
    )
