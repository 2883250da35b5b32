from pydantic import Field

from karawan.core.options import Options
from karawan.errors import N_


class CreditOptions(Options):
    name = "credit"
    heading = N_("How releases are credited")

    title: str = Field(
        "Karawan Arabic Dialect Speech",
        min_length=1,
        max_length=120,
        title=N_("Name of the corpus"),
        description=N_("It heads each datasheet, and is the title that researchers cite."),
    )
    publisher: str = Field(
        "The Karawan campaign team",
        min_length=1,
        max_length=300,
        title=N_("Publisher"),
        description=N_("The team or institution that researchers cite."),
    )
    contact: str = Field(
        "",
        max_length=200,
        title=N_("Contact for researchers"),
        description=N_("An email or web address, printed in each datasheet."),
    )
