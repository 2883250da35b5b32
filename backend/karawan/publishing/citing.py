"""How to cite a release."""

import re

from karawan.reporting.tables import latex_text


def bibtex(title: str, publisher: str, version: str, revision: int, year: int) -> str:
    key = "_".join(re.findall(r"[a-z0-9]+", f"{title} {version}".lower()))
    # The inner braces keep a title's capitals, and a team's name in one piece.
    fields = {
        "title": "{" + latex_text(title) + "}",
        "author": "{" + latex_text(publisher) + "}",
        "year": str(year),
        "note": latex_text(f"Version {version}, revision {revision}"),
    }
    body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@misc{{{key},\n{body}}}"
