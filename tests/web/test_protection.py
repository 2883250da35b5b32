import pytest
from fastapi.testclient import TestClient

from karawan.web import assets
from tests.support.people import invite, join


@pytest.mark.parametrize(
    ("headers", "allowed"),
    [
        ({"sec-fetch-site": "same-origin"}, True),
        ({"sec-fetch-site": "cross-site"}, False),
        ({"sec-fetch-site": "same-site"}, False),
        ({"origin": "http://testserver"}, True),
        ({"origin": "http://testserver.example"}, False),
        ({"origin": "null"}, False),
        ({}, True),
    ],
)
def test_only_this_site_and_programs_may_send_a_form(client, make, headers, allowed):
    link = f"/sign-in/{make.token(make.user(), 'link')}"
    assert client().post(link, headers=headers).status_code == (200 if allowed else 403)
    assert client().get(link, headers=headers).status_code == (404 if allowed else 200)


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_cookies_are_hidden_from_scripts_and_other_sites(client, make, scheme):
    lead = client(make.user("lead"))
    path = "/join/" + invite(lead).rpartition("/")[2]
    phone = TestClient(lead.app, base_url=f"{scheme}://testserver")
    join(phone, path)

    cookies = join(phone, path).headers.get_list("set-cookie")

    assert len(cookies) == 2
    for cookie in cookies:
        flags = set(cookie.lower().split("; "))
        assert {"httponly", "samesite=lax", "path=/"} <= flags
        assert ("secure" in flags) is (scheme == "https")
        assert "domain" not in cookie.lower()


@pytest.mark.parametrize("path", ["/sign-in", "/no-such-page", "/api/no-such-route", "/account"])
def test_every_answer_is_confined_and_never_cached(client, path):
    headers = client().get(path, follow_redirects=False).headers
    policy = headers["content-security-policy"]
    assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= set(policy.split("; "))
    assert "unsafe" not in policy
    assert headers["x-content-type-options"] == "nosniff"
    assert headers["referrer-policy"] == "same-origin"
    assert headers["cache-control"] == "no-store"


def test_only_static_files_that_exist_are_cached(client):
    assert "immutable" in client().get(assets.url("css/base.css")).headers["cache-control"]
    assert client().get(assets.url("css/missing.css")).headers["cache-control"] == "no-store"


def test_an_oversized_form_gets_a_page_or_the_message_that_its_script_shows(client):
    form = {"name": "a" * 2_000_000, "password": "b"}
    page = client().post("/sign-in?lang=en", data=form)
    assert (page.status_code, page.headers["content-type"]) == (413, "text/html; charset=utf-8")
    assert "<p>What you sent is too large.</p>" in page.text
    scripted = client().post("/sign-in?lang=en", data=form, headers={"x-requested-with": "fetch"})
    assert (scripted.status_code, scripted.json()) == (413, {"detail": "What you sent is too large."})
