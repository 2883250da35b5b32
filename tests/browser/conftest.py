"""Chromium, with a fake microphone, against the real server and its real content security policy."""

import io

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect, sync_playwright

from karawan.audio import decoding
from karawan.web.access import SESSION_COOKIE
from tests.support import needs

PHONE = {"width": 375, "height": 740}
DESKTOP = {"width": 1280, "height": 800}

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def launch():
    """Return a function that starts Chromium, with `microphone`, a WAV file, as what it hears."""
    executable = needs.program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:

        def start(microphone=None):
            flags = ["--disable-quic", "--autoplay-policy=no-user-gesture-required"]
            if microphone:
                flags += ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
                flags += [f"--use-file-for-fake-audio-capture={microphone}"]
            return playwright.chromium.launch(executable_path=executable, args=flags)

        yield start


@pytest.fixture(scope="module")
def browser(launch):
    return launch()


@pytest.fixture
def speech(tmp_path):
    """A WAV file of one real spoken sentence, with a moment of silence on each side."""
    sound = decoding.decode(needs.shared("common-voice-ar/clips/common_voice_ar_24059251.mp3").read_bytes())
    file = io.BytesIO()
    soundfile.write(file, np.pad(sound.samples, sound.rate // 2), sound.rate, format="WAV", subtype="PCM_16")
    path = tmp_path / "speech.wav"
    path.write_bytes(file.getvalue())
    return path


@pytest.fixture
def visit(browser, server, make):
    """Return a function that opens a page as a user. A script error or a policy violation fails the test."""
    profiles, faults = [], []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(path, user=None, *, language="en", phone=False, using=None):
        profile = (using or browser).new_context(
            base_url=server.url, locale=language, viewport=PHONE if phone else DESKTOP, has_touch=phone
        )
        profiles.append(profile)
        profile.on("weberror", lambda fault: faults.append(str(fault.error)))
        profile.on("console", note_violation)
        if user:
            profile.add_cookies(
                [{"name": SESSION_COOKIE, "value": make.token(user, "session"), "url": server.url}]
            )
        page = profile.new_page()
        page.goto(path)
        return page

    yield open_page
    for profile in profiles:
        profile.close()
    assert not faults
