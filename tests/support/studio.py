"""Recording as a volunteer does: through the page, or through the API behind it."""

import hashlib
import uuid

from playwright.sync_api import expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def record(page, ms=0):
    """Record the sentence on the page for about this long, and return it."""
    button(page, "Record").click()
    expect(page.get_by_text("Speak now")).to_be_visible()
    page.wait_for_timeout(ms)
    button(page, "Stop").click()
    expect(button(page, "Save and next")).to_be_visible()
    return page.locator("#sentence").inner_text()


def save(page):
    button(page, "Save and next").click()
    expect(button(page, "Save and next")).to_be_hidden()


def take(page, ms=0):
    sentence = record(page, ms)
    save(page)
    return sentence


def offers(http, **query):
    """Return the prompts offered to an HTTP client, each with the fields that an answer to it needs."""
    deck = http.get("/api/prompts/next", params=query).json()
    return [offer | {"speaker_id": deck["speaker_id"]} for offer in deck["prompts"]]


def upload(http, offer, audio, upload_id=None, **fields):
    fields = offer | {"size": len(audio), "sha256": hashlib.sha256(audio).hexdigest()} | fields
    return http.put(f"/api/takes/{upload_id or uuid.uuid4()}", data=fields, files={"audio": audio})
