from pydantic import Field

from karawan.core.options import Options
from karawan.errors import N_

MAX_TARGET_MINUTES = 1_000_000


class ReviewOptions(Options):
    name = "review"
    heading = N_("Review")

    verdicts_needed: int = Field(
        default=1,
        ge=1,
        le=5,
        title=N_("Verdicts needed"),
        description=N_("How many reviewers must agree. Recordings that are already decided stay so."),
    )
    second_review_percent: int = Field(
        default=10,
        ge=0,
        le=100,
        title=N_("Second reviews (percent)"),
        description=N_("The share of decided recordings that another reviewer also hears, blind."),
    )
    video_url: str = Field(
        default="",
        pattern=r"^(https?://\S+)?$",
        max_length=500,
        title=N_("Training video"),
        description=N_("The web address of a video for reviewers, which the guidelines link to."),
    )


class CoverageOptions(Options):
    name = "coverage"
    heading = N_("Coverage")

    target_minutes: int = Field(
        default=300,
        ge=0,
        le=MAX_TARGET_MINUTES,
        title=N_("Target for each dialect (minutes)"),
        description=N_("Accepted speech to aim for. Leads can set their own on the coverage page."),
    )
    largest_share_percent: int = Field(
        default=25,
        ge=1,
        le=100,
        title=N_("Largest share for one speaker (percent)"),
        description=N_("The coverage page asks for more voices when one speaker has more of a dialect."),
    )
