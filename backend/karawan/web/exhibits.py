"""The downloads that `exhibits.html` offers under each table and chart."""

from collections.abc import Iterable

from starlette.responses import Response

from karawan.errors import NotFound
from karawan.reporting.exhibits import Exhibit
from karawan.web import downloads


def download(exhibits: Iterable[Exhibit], filename: str, language: str) -> Response:
    """Send the file that `filename`, such as `domains.svg`, names."""
    name, _dot, extension = filename.rpartition(".")
    exhibit = next((each for each in exhibits if each.name == name), None)
    if exhibit is None:
        raise NotFound("There is no such page.")
    if extension != "svg":
        return downloads.table(exhibit.table, name, extension)
    drawn = exhibit.written(extension, rtl=language == "ar")
    return Response(drawn, media_type="image/svg+xml", headers=downloads.attachment(filename))
