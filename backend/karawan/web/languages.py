"""The interface's languages, and their gettext catalogues."""

import io
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files

from babel import negotiate_locale
from babel.messages import Catalog, mofile, pofile
from starlette.requests import Request

from karawan.web import cookies

LANGUAGES = ("ar", "en")
COOKIE = "karawan_language"


def language_of(request: Request) -> str:
    """Take the reader's choice, else their browser's, else Arabic."""
    accepted = request.headers.get("accept-language", "").split(",")
    wanted = [request.query_params.get("lang", ""), cookies.get(request, COOKIE)]
    wanted += [entry.strip()[:2] for entry in accepted]
    return (negotiate_locale(wanted, LANGUAGES) or LANGUAGES[0]).lower()


@cache
def translations(language: str) -> NullTranslations:
    """Compile a language's catalogues in memory, so that no build step stands before a checkout."""
    if language == "en":
        return NullTranslations()
    merged = Catalog(locale=language, fuzzy=False)
    for file in (files("karawan_frontend") / "locales" / language).iterdir():
        for message in pofile.read_po(io.BytesIO(file.read_bytes())):
            if message.id:
                merged[message.id] = message
    compiled = io.BytesIO()
    mofile.write_mo(compiled, merged)
    return GNUTranslations(io.BytesIO(compiled.getvalue()))
