"""Answering a request that failed: a page for a person, `{"detail": ...}` for a program."""

import logging

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import DataError, OperationalError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from karawan import errors
from karawan.web import languages, replies

logger = logging.getLogger(__name__)

_STATUSES = {
    errors.NotSignedIn: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.TooLarge: 413,
    errors.Invalid: 422,
    errors.TooFast: 429,
    errors.Unavailable: 503,
}


def install(app: FastAPI) -> None:
    app.exception_handler(errors.UserError)(user_error)
    app.exception_handler(RequestValidationError)(_invalid_request)
    app.exception_handler(HTTPException)(refused_request)
    app.exception_handler(DataError)(_unstorable_value)
    app.exception_handler(UnicodeEncodeError)(_unstorable_value)
    app.exception_handler(OperationalError)(_outage)
    app.exception_handler(OSError)(_outage)


def user_error(request: Request, error: errors.UserError, status: int | None = None) -> Response:
    status = status or next(code for kind, code in _STATUSES.items() if isinstance(error, kind))
    # A program that names no language gets English, where a browser would get Arabic.
    asks = "accept-language" in request.headers or not replies.is_scripted(request)
    message = error.translated(
        languages.translations(languages.language_of(request) if asks else "en").gettext
    )
    if replies.is_scripted(request):
        return JSONResponse({"detail": message.encode(errors="replace").decode()}, status)
    if status == 401:
        return replies.redirect(request, "/sign-in")
    return replies.page(request, "error.html", status, message=message)


def _invalid_request(request: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    field = ".".join(map(str, first["loc"][1:])) or first["loc"][0]
    return user_error(
        request, errors.Invalid("Check “%(field)s”: %(problem)s", field=field, problem=first["msg"])
    )


def refused_request(request: Request, error: HTTPException) -> Response:
    known = {
        404: errors.NotFound("There is no such page."),
        413: errors.TooLarge("What you sent is too large."),
    }
    cause = known.get(
        error.status_code, errors.Invalid("The request was refused: %(cause)s", cause=error.detail)
    )
    response = user_error(request, cause, error.status_code)
    response.headers.update(error.headers or {})
    return response


def _unstorable_value(request: Request, _error: Exception) -> Response:
    return user_error(
        request, errors.Invalid("A value is out of range, or holds a character that is not text.")
    )


def _outage(request: Request, error: Exception) -> Response:
    """The database or the storage is down or full. Nothing was kept, so the caller may send it again."""
    logger.error("A request could not be served", exc_info=error)
    return user_error(request, errors.Unavailable("The server is busy. Try again in a moment."))
