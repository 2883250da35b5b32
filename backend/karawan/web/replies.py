"""Pages and redirects."""

from datetime import timedelta
from typing import Any
from urllib.parse import quote, unquote

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from karawan.web import cookies, languages, templating

_NOTICE_COOKIE = "karawan_notice"


def base_url(request: Request) -> str:
    """Return the address for links that leave the site."""
    return str(request.app.state.context.settings.public_url or request.base_url).rstrip("/")


def is_scripted(request: Request) -> bool:
    """Say whether the caller is a program, or a form that `forms.js` sent."""
    return request.url.path.startswith("/api/") or "x-requested-with" in request.headers


def page(request: Request, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    language = languages.language_of(request)
    # A script that fetches a page in the background must not use up the notice meant for the person.
    in_background = "sec-fetch-mode" in request.headers and "html" not in request.headers.get("accept", "")
    notice = "" if in_background else unquote(cookies.get(request, _NOTICE_COOKIE))
    values |= {"request": request, "notice": notice, "user": getattr(request.state, "user", None)}
    response = HTMLResponse(templating.environment(language).get_template(template).render(values), status)
    if "lang" in request.query_params:
        cookies.put(request, response, languages.COOKIE, language, timedelta(days=365))
    if notice:
        cookies.drop(request, response, _NOTICE_COOKIE)
    return response


def redirect(request: Request, path: str, notice: str = "") -> Response:
    """Send the browser on to `path`, where it shows `notice` once."""
    # `fetch` would follow a 303 itself, and use up the notice before the page that should show it.
    response = Response(status_code=204 if is_scripted(request) else 303, headers={"location": path})
    if notice:
        cookies.put(request, response, _NOTICE_COOKIE, quote(notice), timedelta(minutes=1))
    return response
