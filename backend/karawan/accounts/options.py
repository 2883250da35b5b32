from pydantic import Field

from karawan.core.options import Options
from karawan.errors import N_


class JoiningOptions(Options):
    name = "joining"
    heading = N_("Joining")

    adult_age: int = Field(
        18,
        title=N_("Age of adulthood"),
        description=N_("Volunteers are asked whether they have reached this age."),
        ge=16,
        le=21,
    )
    admits_minors: bool = Field(
        False,
        title=N_("Admit minors"),
        description=N_("Lets younger people take part if they state that a parent or guardian agrees."),
    )
