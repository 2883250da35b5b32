"""The fields that the join form and the account page share."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator

from karawan.accounts.consent import OptIns
from karawan.accounts.models import AgeGroup, Gender

# A list's "no answer" arrives as an empty string.
Blank = BeforeValidator(lambda value: value or None)


class AboutYou(BaseModel):
    alias: str = ""
    gender: Annotated[Gender | None, Blank] = None
    age_group: Annotated[AgeGroup | None, Blank] = None
    allows_synthesis: bool = False
    allows_public_samples: bool = False

    @property
    def opt_ins(self) -> OptIns:
        return OptIns(self.allows_synthesis, self.allows_public_samples)
