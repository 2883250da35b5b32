"""How a published figure is addressed."""

from typing import NamedTuple

from karawan.releases.models import Subset


class Group(NamedTuple):
    """The clips of `subset` whose `field` has `value`.

    With no field it is all of them pooled, and with no value the mean over that field's values.
    An outside set has no subsets.
    """

    subset: str = ""
    field: str = ""
    value: str = ""


# In place of a subset: dialectal speech minus accented speech.
GAP = "gap"
# The subsets that are reported by country. The first that a release has gives its headline.
SPOKEN = (Subset.DIALECTAL, Subset.ACCENTED)
CLEAN, NOISY = Group(field="condition", value="clean"), Group(field="condition", value="noise")
