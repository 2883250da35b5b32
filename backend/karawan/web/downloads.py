"""Answers that are files."""

import re
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from karawan.core.storage import Storage
from karawan.errors import NotFound
from karawan.reporting.tables import WRITERS, Table

_ONE_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})")
_TABLE_TYPES = {"csv": "text/csv", "json": "application/json"}


def attachment(filename: str) -> dict[str, str]:
    return {"content-disposition": f"attachment; filename*=UTF-8''{quote(filename, safe='')}"}


def table(content: Table, name: str, extension: str) -> Response:
    if extension not in WRITERS:
        raise NotFound("There is no such page.")
    media_type = _TABLE_TYPES.get(extension, "text/plain")
    return Response(
        WRITERS[extension](content), media_type=media_type, headers=attachment(f"{name}.{extension}")
    )


def stored(request: Request, key: str, media_type: str, filename: str | None = None) -> Response:
    """Send a stored file, or the range of it that is asked for. A key's content must never change."""
    storage: Storage = request.app.state.context.storage
    size = storage.size(key)
    etag = f'"{quote(key)}"'
    headers = {"accept-ranges": "bytes", "etag": etag} | (attachment(filename) if filename else {})
    start, end, status = 0, size, 200
    asked = _ONE_RANGE.fullmatch(request.headers.get("range", ""))
    if asked and any(asked.groups()) and request.headers.get("if-range", etag) == etag:
        first, last = asked.groups()
        start = int(first) if first else max(size - int(last), 0)
        end = min(int(last) + 1, size) if first and last else size
        if start >= end:
            return Response(status_code=416, headers={"content-range": f"bytes */{size}"})
        headers["content-range"], status = f"bytes {start}-{end - 1}/{size}", 206
    headers["content-length"] = str(end - start)
    return StreamingResponse(storage.chunks(key, start, end), status, headers, media_type)
