"""Cookies, which scripts cannot read. Over HTTPS their prefix keeps a sibling site from planting one."""

from datetime import timedelta

from starlette.requests import Request
from starlette.responses import Response


def get(request: Request, name: str) -> str:
    return request.cookies.get(_full_name(request, name), "")


def put(request: Request, response: Response, name: str, value: str, lifetime: timedelta) -> None:
    # The origin tells of HTTPS even where a proxy does not.
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    seconds = int(lifetime.total_seconds())
    response.set_cookie(_full_name(request, name), value, seconds, httponly=True, secure=secure)


def drop(request: Request, response: Response, name: str) -> None:
    if get(request, name):
        put(request, response, name, "", timedelta(0))


def _full_name(request: Request, name: str) -> str:
    return f"__Host-{name}" if request.url.scheme == "https" else name
