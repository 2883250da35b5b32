"""Bytes to a usable recording page, cold, beside Gradio.

Chromium opens each page with an empty cache, and the bytes that it receives, headers included, are
summed until the record button shows. Ours is in Arabic, and includes 60 prompts to read offline.
The fonts and scripts that Gradio's page asks of other sites are blocked, and not counted.
"""

import random
import shutil
from collections.abc import Iterator
from itertools import islice

from playwright.sync_api import BrowserContext, sync_playwright

from benchmarks.filling import sentences
from benchmarks.harness import Result, scratch_campaign
from benchmarks.peers.gradio import gradio
from karawan.web.access import SESSION_COOKIE
from tests.support.factory import Factory
from tests.support.processes import Server

NAME, GOAL = "Bytes to a usable recording page", 5


def weight(profile: BrowserContext, url: str, record_button: str) -> int:
    sizes = []
    page = profile.new_page()
    devtools = profile.new_cdp_session(page)
    devtools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    devtools.send("Network.enable")
    page.goto(url, wait_until="commit")
    page.locator(record_button).wait_for(timeout=120_000)
    return sum(sizes)


def run() -> Iterator[Result]:
    if not (chromium := shutil.which("chromium")):
        yield Result(NAME, GOAL, skipped="chromium is not on PATH")
        return
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=chromium, args=[only_loopback])
        with scratch_campaign() as (context, command), Server(command) as server:
            make = Factory(context)
            for sentence in islice(sentences(random.Random(0)), 60):
                make.prompt(sentence)
            profile = browser.new_context(locale="ar")
            secret = make.token(make.speaker().user, "session")
            profile.add_cookies([{"name": SESSION_COOKIE, "value": secret, "url": server.url}])
            ours = weight(profile, f"{server.url}/record", "#record")
        with gradio() as client:
            peer = weight(browser.new_context(), str(client.base_url), "button.record-button")
    yield Result(NAME, GOAL, peer / ours, f"{ours / 1000:.0f} kB", f"Gradio {peer / 1000:.0f} kB")
