from pydantic import Field

from karawan.core.options import Options
from karawan.errors import N_


class RecordingOptions(Options):
    name = "recording"
    heading = N_("Recording and volunteers")

    lossless: bool = Field(
        False,
        title=N_("Record without compression"),
        description=N_("Takes cost volunteers eight times as much mobile data."),
    )
    goal_minutes: int = Field(
        30,
        ge=1,
        le=6000,
        title=N_("Each volunteer's goal, in minutes"),
        description=N_("Volunteers see their progress toward it, and may go past it."),
    )
    minutes_per_hour: int = Field(
        10,
        ge=1,
        le=600,
        title=N_("Accepted minutes for one volunteer hour"),
        description=N_("The statement of volunteer hours counts by this."),
    )
    organiser: str = Field(
        "",
        max_length=200,
        title=N_("Who runs the campaign"),
        description=N_("This name heads the statement of volunteer hours."),
    )
    video_url: str = Field(
        "",
        max_length=500,
        pattern=r"^(https?://\S+)?$",
        title=N_("Link to an instruction video"),
        description=N_("It begins with https://, and is offered beside the guidelines."),
    )
