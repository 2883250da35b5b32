"""Licences, by their SPDX ids, and which of them a release may carry."""

import re

from karawan.errors import Invalid

_CREATIVE_COMMONS = re.compile(r"CC-BY(-NC)?(-SA|-ND)?-(?:[1-4]\.0|2\.5)")
_ASK_FOR_NOTHING = {"CC0-1.0", "PDDL-1.0", "UNLICENSE"}
_ASK_FOR_CREDIT_AT_MOST = {*_ASK_FOR_NOTHING, "MIT", "APACHE-2.0"}
# Any other licence has a version, as in ODbL-1.0, or is declared to be the user's own.
_OTHER = re.compile(r"(?ai)(?!CC)(?:[a-z-]{2,30}-\d|LicenseRef-\w)[\w.+-]{0,40}")


def parse(typed: str) -> str:
    """Return the id of a licence as people type it: `cc by 4.0` is `CC-BY-4.0`.

    A slip is refused, since releases would leave out all that came under it.
    """
    licence = re.sub(r"[\s_]+", "-", typed.strip())
    if licence.upper() in ("CC0", "CC-0"):
        return "CC0-1.0"
    if licence.upper() == "CC0-1.0" or _CREATIVE_COMMONS.fullmatch(licence.upper()):
        return licence.upper()
    if licence.upper() in _ASK_FOR_CREDIT_AT_MOST or _OTHER.fullmatch(licence):
        return licence
    raise Invalid(
        "The licence “%(licence)s” is not known. Give its SPDX id with the version, "
        "such as CC0-1.0 or CC-BY-4.0, or LicenseRef-NAME for terms of your own.",
        licence=typed.strip(),
    )


def allows(source: str, release: str) -> bool:
    """Say whether material under `source` may go into a release under `release`.

    A licence that is not known here goes only into a release under that same licence.
    """
    source, release = source.upper(), release.upper()
    if source == release:
        return True
    if source in _ASK_FOR_CREDIT_AT_MOST:
        return source in _ASK_FOR_NOTHING or release not in ("CC0-1.0", "PDDL-1.0")
    given, wanted = _CREATIVE_COMMONS.fullmatch(source), _CREATIVE_COMMONS.fullmatch(release)
    if not given or not wanted or given[2] == "-ND":
        return False
    if given[2] == "-SA":
        return given.groups() == wanted.groups()
    return bool(wanted[1] or not given[1])
