from pydantic import Field

from karawan.core.options import Options
from karawan.errors import N_


class TaggingOptions(Options):
    name = "tagging"
    heading = N_("Domain tagging")

    threshold: float = Field(
        0.7,
        title=N_("Confidence needed"),
        description=N_("A tag with less confidence than this waits for a person."),
        ge=0,
        le=1,
    )
    sample_percent: float = Field(
        3,
        title=N_("Spot checks, in percent"),
        description=N_("This share of confident tags also goes to a person, to measure the model."),
        ge=0,
        le=100,
    )
    token_cap: int = Field(
        3_000_000,
        title=N_("Token cap"),
        description=N_("A run of tagging stops before it would use more tokens than this."),
        ge=1,
        le=10**10,
    )
