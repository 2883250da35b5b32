"""Tables and charts in pages: their language, and the downloads that `exhibits.html` offers under each."""

from collections.abc import Iterable
from typing import Any

from starlette.responses import Response

from karawan.errors import NotFound
from karawan.releases.labels import Labels
from karawan.reporting.exhibits import Exhibit
from karawan.web import downloads, languages
from karawan.web.access import Visit


def labels(visit: Visit[Any]) -> Labels:
    return Labels.load(visit.session, visit.language, languages.translations(visit.language).gettext)


def download(exhibits: Iterable[Exhibit], filename: str, language: str) -> Response:
    """Send the file that `filename`, such as `domains.svg`, names."""
    name, _dot, extension = filename.rpartition(".")
    exhibit = next((each for each in exhibits if each.name == name), None)
    if exhibit is None:
        raise NotFound("There is no such page.")
    if extension != "svg":
        return downloads.table(exhibit.table_for(extension), name, extension)
    drawn = exhibit.written(extension, rtl=language == "ar")
    return Response(drawn, media_type="image/svg+xml", headers=downloads.attachment(filename))
