"""Jinja, set up once for each language."""

from datetime import date
from functools import cache
from typing import Any

from babel.dates import format_date
from jinja2 import Environment, PackageLoader, StrictUndefined

from karawan.web import assets, navigation
from karawan.web.languages import translations


@cache
def environment(language: str) -> Environment:
    jinja: Any = Environment(
        loader=PackageLoader("karawan_frontend"),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    catalogue = translations(language)
    jinja.install_gettext_translations(catalogue, newstyle=True)

    def day(value: date) -> str:
        return format_date(value, "long", locale=language)

    jinja.globals |= {"language": language, "static": assets.url, "sections_for": navigation.sections_for}
    jinja.filters |= {
        "day": day,
        "number": _number,
        # The name of a region, dialect or domain.
        "name": lambda row: row.name_in(language),
        # A message that Python marked with `N_`.
        "translated": catalogue.gettext,
    }
    jinja.tests["is_above"] = lambda path, other: f"{other}/".startswith(f"{path}/")
    configured: Environment = jinja
    return configured


def _number(value: float | None, decimals: int = 0) -> str:
    return "–" if value is None else f"{value:,.{decimals}f}"
