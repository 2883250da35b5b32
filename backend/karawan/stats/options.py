from pydantic import Field

from karawan.core.options import Options
from karawan.errors import N_
from karawan.stats.measures.meaning import MIN_SENTENCES


class StatsOptions(Options):
    name = "stats"
    heading = N_("Statistics")

    public_page: bool = Field(
        default=False,
        title=N_("Public front page"),
        description=N_(
            "Show visitors the totals and the standing of countries, and nothing about any person."
        ),
    )
    embedding_model: str = Field(
        default="Omartificial-Intelligence-Space/Arabic-arabert-all-nli-triplet",
        min_length=1,
        max_length=300,
        title=N_("Model for semantic similarity"),
        description=N_("The Hugging Face id or the folder of a sentence embedding model with mean pooling."),
    )
    max_sample: int = Field(
        default=200,
        ge=MIN_SENTENCES,
        le=5_000,
        title=N_("Largest sample for semantic similarity"),
        description=N_("Each country gives as many sentences as the smallest one has, up to this number."),
    )
