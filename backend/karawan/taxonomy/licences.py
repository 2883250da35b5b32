"""Licences, by their SPDX ids, and which of them a release may carry."""

import re

from karawan.errors import Invalid

_CREATIVE_COMMONS = re.compile(r"CC-BY(-NC)?(-SA|-ND)?-\d\.\d")
_SPDX_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9.+-]{0,63}")
_ASK_FOR_CREDIT_AT_MOST = {"CC0-1.0", "PDDL-1.0", "UNLICENSE", "MIT", "APACHE-2.0"}


def parse(typed: str) -> str:
    """Return the id of a licence as people type it: `cc by 4.0` is `CC-BY-4.0`."""
    licence = re.sub(r"[\s_]+", "-", typed.strip())
    if not _SPDX_ID.fullmatch(licence):
        raise Invalid("Give the licence's SPDX id, such as CC0-1.0 or CC-BY-4.0.")
    if licence.upper() in ("CC0", "CC-0"):
        return "CC0-1.0"
    return licence.upper() if licence.upper().startswith("CC") else licence


def allows(source: str, release: str) -> bool:
    """Say whether material under `source` may go into a release under `release`.

    A licence that is not known here goes only into a release under that same licence.
    """
    source, release = source.upper(), release.upper()
    if source == release:
        return True
    if source in _ASK_FOR_CREDIT_AT_MOST:
        return source in ("CC0-1.0", "PDDL-1.0", "UNLICENSE") or release not in ("CC0-1.0", "PDDL-1.0")
    given, wanted = _CREATIVE_COMMONS.fullmatch(source), _CREATIVE_COMMONS.fullmatch(release)
    if not given or not wanted or given[2] == "-ND":
        return False
    if given[2] == "-SA":
        return given.groups() == wanted.groups()
    return bool(wanted[1] or not given[1])
