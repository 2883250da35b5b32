import pytest
from playwright.sync_api import expect
from sqlalchemy import select, update

from karawan.prompts.models import PromptReport
from karawan.recordings.models import Recording, Status
from karawan.verification import ledger
from karawan.verification.models import Verdict
from karawan.verification.reasons import REASONS
from karawan.verification.status import outcome_of
from tests.support.processes import eventually
from tests.support.reviewing import configure, judge

KEYS = dict(zip(REASONS, "1234567890", strict=True))
# The page keeps its audio elements out of the document.
NOTE_PLAYS = """
    window.plays = [];
    const play = HTMLMediaElement.prototype.play;
    HTMLMediaElement.prototype.play = function () {
        plays.push(this);
        return play.call(this);
    };
"""


@pytest.fixture
def waiting(make):
    def record(count, **options):
        speaker = make.speaker()
        return [make.recording(speaker, **{"seconds": 0.3} | options) for _ in range(count)]

    return record


def outcomes(context, recordings):
    with context.transaction() as session:
        histories = ledger.histories(session, [each.id for each in recordings])
        found = [outcome_of(histories[each.id]) for each in recordings]
        return [(outcome.status.value, outcome.reasons) for outcome in found]


def showing(page, recording):
    expect(page.locator("#sentence")).to_have_text(recording.text)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_fifty_recordings_by_keyboard_alone(visit, make, waiting, context, session):
    recordings = waiting(50)
    plan = [[reason] for reason in REASONS] + [["silence", "unclear.echo"]] + [[]] * 39
    page = visit("/review", make.user("reviewer"))
    for number, (recording, reasons) in enumerate(zip(recordings, plan, strict=True)):
        showing(page, recording)
        if number == 20:
            press(page, "8", "Enter")
            showing(page, recordings[21])
            press(page, "z")
            showing(page, recording)
        if number == 10:
            press(page, KEYS["unclear.noise"])  # The next reason of its group takes its place.
        press(page, *(KEYS[reason] for reason in reasons))
        if "other" in reasons:
            press(page, "Enter")  # It is refused without a comment.
            page.keyboard.type("u 1 z")
        press(page, "Enter")
    expect(page.locator("#finished")).to_be_visible()
    expect(page.locator("#count")).to_have_text("50")

    expected = [("rejected" if reasons else "accepted", reasons) for reasons in plan]
    eventually(lambda: outcomes(context, recordings) == expected)
    verdicts = session.scalars(select(Verdict).order_by(Verdict.id)).all()
    assert (len(verdicts), verdicts[9].comment) == (52, "u 1 z")
    assert (verdicts[20].reasons, verdicts[21].replaces_id) == (["silence"], verdicts[20].id)


def test_keys_work_on_an_arabic_layout(visit, make, waiting, context, session):
    unsure, rejected, corrected = recordings = waiting(3, prompt=make.prompt("عايز أروح"))
    page = visit("/review", make.user("reviewer"), language="ar")

    def strike(key, code):
        page.locator("#desk").dispatch_event("keydown", {"key": key, "code": code})

    showing(page, unsure)
    strike("ع", "KeyU")
    strike("٩", "Digit9")
    press(page, "Enter")
    showing(page, corrected)
    strike("ح", "KeyP")
    press(page, "Enter")
    expect(page.locator("#reported")).not_to_be_empty()
    strike("ث", "KeyE")
    page.locator("#correction").fill("عاوز أروح")
    press(page, "Enter")

    expected = [("disputed", []), ("rejected", ["dialect"]), ("accepted", [])]
    eventually(lambda: outcomes(context, recordings) == expected)
    assert session.get(Recording, corrected.id).transcript == "عاوز أروح"
    assert session.scalar(select(PromptReport.prompt_id)) == rejected.prompt_id


def test_sound_is_fetched_ahead_and_verdicts_outlast_the_connection_and_the_tab(
    visit, make, waiting, context
):
    recordings = waiting(4)
    page = visit("/", make.user("reviewer"))
    page.add_init_script(NOTE_PLAYS)
    fetched = []
    page.on("requestfinished", lambda request: request.url.endswith("/audio") and fetched.append(request))
    page.goto("/review")
    eventually(lambda: page.wait_for_timeout(50) or len(fetched) == 4)
    page.context.set_offline(True)

    press(page, "=", "=")
    for number, recording in enumerate(recordings):
        showing(page, recording)
        eventually(lambda number=number: page.evaluate("n => plays[n]?.ended", number))
        press(page, "Enter")
    assert page.evaluate("plays.map((audio) => audio.playbackRate)") == [1.5] * 4
    expect(page.locator("#delayed")).to_contain_text("Still to send: 4")

    page.context.set_offline(False)
    expect(page.locator("#delayed")).to_be_hidden()
    eventually(lambda: outcomes(context, recordings) == [("accepted", [])] * 4)

    profile = page.context
    profile.set_offline(True)
    press(page, "z", "z", "8", "Enter")
    page.close()
    profile.set_offline(False)
    page = profile.new_page()
    page.goto("/review")
    showing(page, recordings[3])
    assert outcomes(context, recordings)[1:] == [("accepted", []), ("rejected", ["silence"]), ("pending", [])]
    assert not page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('verdict'))")
    with context.transaction() as session:
        assert not any(session.scalars(select(Verdict.is_hasty)))


def test_a_lead_settles_a_dispute_on_a_phone(visit, client, make, waiting, context):
    (recording,) = waiting(1, text="أنا عايز أروح")
    configure(context, video_url="https://example.org/training")
    with context.transaction() as session:
        edit = {"edited_text": "أنا عاوز أروح", "transcript": "أنا عاوز أروح", "flags": ["noisy"]}
        session.execute(update(Recording).values(edit))
    judge(client(make.user("reviewer")), recording, "unsure", comment="<b>A fan?</b>")

    page = visit("/team", make.user("lead"), phone=True)
    page.get_by_role("link", name="Settle them").tap()
    expect(page.locator("#opinions")).to_have_text("Unsure · <b>A fan?</b>")
    expect(page.locator("#sentence ins")).to_have_text("عاوز")
    expect(page.locator("#sentence del")).to_have_text("عايز")
    expect(page.locator("#badges")).to_contain_text("Noisy")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.get_by_role("button", name="Guidelines").tap()
    expect(page.get_by_role("link", name="training video")).to_have_attribute(
        "href", "https://example.org/training"
    )
    page.get_by_role("button", name="Close").tap()

    page.get_by_role("button", name="Reject").tap()
    expect(page.get_by_label("Background noise")).to_be_focused()
    page.get_by_label("Background noise").tap()
    page.get_by_role("button", name="Reject").tap()
    eventually(lambda: outcomes(context, [recording]) == [(Status.REJECTED, ["unclear.noise"])])
