"""Browsers without the browser: HTTP clients that keep cookies, and the forms that people fill in."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor

PASSWORD = "نخلة قمر مفتاح"
AGREEMENT = {"dialect": "EG", "form_version": 1, "age": "adult", "agree": "yes"}


def shown(answer, element="link"):
    """Return the secret link or token that a page shows once."""
    assert answer.status_code == 200, answer.text
    return re.search(f'<code id="{element}"[^>]*>([^<]+)<', answer.text)[1]


def invite(lead, **fields):
    return shown(lead.post("/team/invitations", data={"dialect": "EG"} | fields))


def join(browser, link, **fields):
    return browser.post(link, data=AGREEMENT | fields, follow_redirects=False)


def who(browser):
    """Return the name of whoever is signed in, or None."""
    page = browser.get("/account")
    return re.search("<h1><bdi>(.+?)</bdi>", page.text)[1] if page.url.path == "/account" else None


def at_once(*calls):
    """Run the calls in threads that start together, and return their results."""
    start = threading.Barrier(len(calls))

    def run(call):
        start.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))
