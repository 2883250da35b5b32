import re

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from sqlalchemy import select

from karawan.prompts.models import PromptReport
from karawan.recordings.models import Recording, Status
from karawan.recordings.options import RecordingOptions
from tests.support import sounds, studio
from tests.support.processes import eventually
from tests.support.studio import button

# Notes what the page asks of the microphone and the recorder, and changes none of it.
WATCH = """() => {
  window.seen = { streams: [] };
  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async (wanted) => {
    const stream = await open(wanted);
    seen.streams.push(stream);
    seen.settings = stream.getTracks()[0].getSettings();
    return stream;
  };
  const { stop } = MediaRecorder.prototype;
  MediaRecorder.prototype.stop = function () {
    seen.tailMs = performance.now() - seen.clickedAt;
    Object.assign(seen, { type: this.mimeType, bits: this.audioBitsPerSecond });
    stop.call(this);
  };
  addEventListener("click", () => (seen.clickedAt = performance.now()), true);
}"""
IS_RELEASED = "seen.streams.every((stream) => !stream.active)"


@pytest.fixture(scope="module")
def talking(launch, tmp_path_factory):
    """A browser whose microphone hears speech from the first moment."""
    speech = sounds.sentence()
    path = tmp_path_factory.mktemp("microphone") / "speech.wav"
    path.write_bytes(sounds.as_wav(speech[np.argmax(np.abs(speech) > 0.1) :]))
    return launch(path)


@pytest.fixture
def speaker(make):
    for _ in range(3):
        make.prompt()
    return make.speaker()


@pytest.fixture
def page(visit, speaker, talking):
    page = visit("/record", speaker.user, phone=True, using=talking)
    expect(button(page, "Record")).to_be_visible()
    return page


def processed(session):
    return eventually(lambda: session.scalar(select(Recording).filter_by(status=Status.PENDING)))


def expect_accessible(page):
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()


def test_a_take_is_raw_has_a_tail_and_frees_the_microphone(page, session):
    page.evaluate(WATCH)
    button(page, "Record").click()
    page.wait_for_function("() => document.getElementById('level').value > -30")
    button(page, "Stop").click()
    button(page, "Listen").click()
    page.wait_for_function("() => document.querySelector('#trimmer audio').currentTime > 0")
    seen = page.evaluate("({ ...seen, streams: null })")
    assert not any(
        seen["settings"][name] for name in ("echoCancellation", "noiseSuppression", "autoGainControl")
    )
    assert seen["bits"] >= 96_000
    assert seen["tailMs"] >= 499
    assert page.evaluate(IS_RELEASED)
    studio.save(page)
    assert processed(session).codec == "opus"


def test_hiding_the_page_ends_the_take_and_keeps_it(page):
    page.evaluate(WATCH)
    button(page, "Record").click()
    expect(page.locator("#clock")).to_contain_text("0:01")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(button(page, "Save and next")).to_be_visible()
    assert page.evaluate(IS_RELEASED)


def test_the_keyboard_alone_edits_records_trims_and_skips(page, session):
    shown = page.locator("#sentence").inner_text()
    page.keyboard.press("e")
    page.get_by_label("Write it exactly").fill("جملة بصياغة أخرى")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.keyboard.press("r")
    expect(page.locator("#clock")).to_contain_text("0:01")
    page.keyboard.press("r")
    expect(button(page, "Save and next")).to_be_focused()
    for key in ["Shift+Tab"] * 4 + ["ArrowRight"] * 2 + ["Tab", "Home", "ArrowRight", "s"]:
        page.keyboard.press(key)
    recording = processed(session)
    assert (recording.shown_text, recording.edited_text) == (shown, "جملة بصياغة أخرى")
    assert (recording.trim_start_ms, recording.trim_end_ms, recording.duration_ms) == (100, 450, 350)

    expect(button(page, "Record")).to_be_focused()
    for reason in ("It has a mistake", "It is hard to read"):
        expect(button(page, "Skip")).to_be_visible()
        page.keyboard.press("k")
        button(page, reason).press("Enter")
    expect(page.get_by_text("There is nothing more to read here")).to_be_visible()
    assert eventually(lambda: session.scalars(select(PromptReport.reason)).all()) == ["mistake"]


def test_a_finger_drags_a_trim_handle(page):
    studio.record(page, 1000)
    box = page.locator("#trimmer canvas").bounding_box()
    devtools = page.context.new_cdp_session(page)
    for kind, share in [("touchStart", 0), ("touchMove", 0.2), ("touchMove", 0.5), ("touchEnd", None)]:
        points = [] if share is None else [{"x": box["x"] + share * box["width"], "y": box["y"] + 30}]
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    start, end = (int(page.get_by_label(f"Trim the {edge}").input_value()) for edge in ("start", "end"))
    assert start == pytest.approx(end / 2, abs=50)


def test_a_forgotten_recorder_stops_at_a_limit_that_fits_the_prompt(visit, make, speaker, talking):
    make.prompt("كلمة " * 70 + "أخيرة", variety="classical")
    page = visit("/record", speaker.user, using=talking)
    page.clock.install()
    for variety, limit in [("Dialect", "0:1"), ("Classical Arabic", "1:38")]:
        page.get_by_text(variety, exact=True).click()
        button(page, "Record").click()
        expect(page.locator("#clock")).to_contain_text(f"0:01 / {limit}")
        page.clock.fast_forward(120_000)
        expect(page.get_by_text("stopped at its time limit")).to_be_visible()
        button(page, "Record again").click()


def test_the_lossless_setting_sends_plain_samples(visit, speaker, talking, session):
    RecordingOptions(lossless=True).save(session)
    session.commit()
    studio.take(visit("/record", speaker.user, using=talking), 1000)
    recording = processed(session)
    assert recording.codec == "pcm_s16le"
    assert recording.measures["speech_ms"] > 500


def test_safari_records_mp4(page, session):
    page.evaluate(WATCH)
    page.evaluate("Object.defineProperty(navigator, 'vendor', { value: 'Apple Computer, Inc.' }) && 0")
    studio.take(page, 500)
    assert page.evaluate("seen.type").startswith("audio/mp4")
    assert processed(session).duration_ms > 500


def test_a_bad_take_is_pointed_out_before_it_is_saved(page):
    page.evaluate("""() => {
      const context = new AudioContext();
      const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
      navigator.mediaDevices.getUserMedia = async (wanted) => context
        .createMediaStreamSource(await open(wanted))
        .connect(new GainNode(context, { gain: window.gain }))
        .connect(context.createMediaStreamDestination()).stream;
    }""")
    for gain, warning in [(0, "We heard no speech"), (0.02, "very quiet"), (10, "too loud")]:
        page.evaluate(f"window.gain = {gain}")
        studio.record(page, 1000)
        expect(page.locator("#faults").get_by_text(warning)).to_be_visible()
        expect(button(page, "Record again")).to_be_focused()
        page.keyboard.press("Enter")


def test_the_microphone_test_plays_back_and_sends_nothing(page, session):
    button(page, "Test the microphone").click()
    expect(page.get_by_text("Your microphone works well")).to_be_visible()
    page.get_by_label("Your test").evaluate("(player) => player.play()")
    assert not session.scalar(select(Recording))


def test_each_reason_for_having_no_microphone_is_explained(page):
    refuse = """(name) => {
      navigator.mediaDevices.getUserMedia = async () => { throw new DOMException('', name) }
    }"""
    for error, advice in [
        ("NotAllowedError", "not allowed to use the microphone"),
        ("NotFoundError", "No microphone was found"),
        ("NotReadableError", "Another app is using the microphone"),
    ]:
        page.evaluate(refuse, error)
        button(page, "Test the microphone").click()
        expect(page.locator("#trouble p:visible")).to_have_text(re.compile(advice))
    page.add_init_script("delete Navigator.prototype.mediaDevices")
    page.add_init_script("Object.defineProperty(window, 'isSecureContext', { value: false })")
    page.reload()
    expect(page.locator("#trouble p:visible")).to_have_text(re.compile("begin with https"))


def test_a_chat_apps_browser_that_records_nothing_offers_a_link_in_arabic(visit, speaker, talking):
    page = visit("/record", speaker.user, language="ar", phone=True, using=talking)
    page.evaluate("""() => {
      Object.defineProperty(navigator, "userAgent", { value: "Mozilla/5.0 (Android 9; wv) Instagram" });
      Object.defineProperty(MediaRecorder.prototype, "ondataavailable", { set() {} });
    }""")
    page.locator("#record").click()
    button(page, "إيقاف").click()
    expect(page.get_by_text("هذه الصفحة مفتوحة داخل تطبيق آخر")).to_be_visible()
    expect(page.locator("#browser-link")).to_have_value(re.compile("/sign-in/"))
    page.locator("#copy-link").click()
    expect(page.locator("#copy-link")).to_have_text("نُسخ")


def test_my_recordings_plays_redoes_and_deletes(page, session):
    sentence = studio.take(page, 300)
    first = processed(session)
    page.goto("/recordings")
    page.locator("article audio").evaluate("(player) => player.play()")
    page.get_by_role("link", name="Record again").click()
    assert studio.take(page) == sentence
    expect(page.get_by_text("All your recordings have been sent.")).to_be_visible()
    page.locator("#back").click()
    expect(page.locator("article")).to_have_count(1)
    assert str(first.id) not in page.content()
    page.once("dialog", lambda question: question.accept())
    button(page, "Delete").click()
    expect(page.get_by_text("There are no recordings here yet.")).to_be_visible()


@pytest.mark.parametrize(("language", "scheme"), [("ar", "light"), ("en", "dark")])
def test_axe_finds_no_fault_at_any_step(visit, make, speaker, talking, language, scheme):
    make.prompt(variety="msa")
    page = visit("/record", speaker.user, language=language, phone=True, using=talking)
    page.emulate_media(color_scheme=scheme)
    for opener in ("#skip", "#edit"):
        page.locator(opener).click()
        expect_accessible(page)
        page.keyboard.press("Escape")
    expect_accessible(page)
    page.locator("#record").click()
    expect(page.locator("#level")).to_be_visible()
    expect_accessible(page)
    page.keyboard.press("r")
    expect(page.locator("#trimmer")).to_be_visible()
    expect_accessible(page)
    make.recording(speaker, accepted=True)
    for path in ("/recordings", "/recordings/statement", "/standings"):
        page.goto(path)
        expect_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
