from playwright.sync_api import expect
from sqlalchemy import select

from karawan.prompts.models import Prompt
from karawan.tagging.models import Tag
from tests.support.processes import eventually

A, B = "الجو حلو اليوم", "رحت السوق واشتريت خضار"
# What each key types on an Arabic layout.
ARABIC = {
    "KeyA": "ش",
    "KeyE": "ث",
    "KeyK": "ن",
    "KeyT": "ف",
    "KeyX": "ء",
    "Digit2": "٢",
    "Digit9": "٩",
    "Minus": "-",
}


def press(page, *codes):
    keyboard = page.context.new_cdp_session(page)
    for code in codes:
        keyboard.send(
            "Input.dispatchKeyEvent",
            {"type": "keyDown", "code": code, "key": ARABIC[code], "text": ARABIC[code]},
        )
        keyboard.send("Input.dispatchKeyEvent", {"type": "keyUp", "code": code, "key": ARABIC[code]})


def column(session, attribute):
    return session.scalars(select(attribute).select_from(Prompt).order_by(Prompt.id)).all()


def test_a_lead_imports_a_text_file_and_approves_it(visit, make, session, tmp_path):
    (tmp_path / "lines.txt").write_text(f"@user {A} ههههه\n{A}\n\n{B}!!", encoding="cp1256")
    page = visit("/prompts", make.user("lead"))
    page.locator("[name=file]").set_input_files(tmp_path / "lines.txt")
    page.get_by_role("button", name="Clean and preview").click()
    expect(page.locator(".lines .prompt")).to_have_text([A, B])
    expect(page.locator(".lines li").first).to_contain_text("Laughter")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the cleaned file").click()
    assert download.value.path().read_text(encoding="utf-8") == f"{A}\n{B}\n"

    page.get_by_role("button", name="Add 2 as prompts").click()
    page.get_by_role("button", name="Approve 2").click()
    expect(page.get_by_text("Prompts approved: 2.")).to_be_visible()
    assert column(session, Prompt.status) == ["approved", "approved"]


def test_a_lead_is_asked_which_column_holds_the_sentences(visit, make):
    page = visit("/prompts", make.user("lead"), phone=True)
    page.get_by_label("Or paste the sentences").fill(f"id\ttweet\n1\t{A}\n2\t{B}")
    page.get_by_role("button", name="Clean and preview").click()
    page.get_by_label("Which column").select_option("tweet")
    page.get_by_role("button", name="Clean and preview").click()
    expect(page.locator(".lines .prompt")).to_have_text([A, B])


def test_revising_from_an_arabic_keyboard(visit, make, session):
    for _ in range(5):
        make.prompt(status="pending")
    page = visit("/prompts/queue", make.user("lead"), language="ar")
    # Approve two, go back to reject the second, and open the third to edit it.
    press(page, "KeyA", "KeyA", "KeyK", "Digit2", "KeyE")
    page.keyboard.insert_text(" 0501234567")
    page.keyboard.press("Enter")
    expect(page.locator("#editor [role=alert]")).to_contain_text("رقم هاتف")
    page.locator("#editor input").fill(f"{A} 😀")
    page.keyboard.press("Enter")
    expect(page.locator("#queue .prompt").nth(2)).to_have_text(A)

    press(page, "KeyX")
    page.keyboard.press("ArrowDown")
    press(page, "KeyX", "KeyA")
    page.keyboard.press("Enter")
    expect(page.locator(".empty")).to_be_visible()
    assert column(session, Prompt.status) == ["approved", "rejected", "approved", "approved", "approved"]
    assert column(session, Prompt.rejection_reason)[1] == "political"


def test_a_decision_that_does_not_arrive_is_shown_on_its_row(visit, make):
    make.prompt(status="pending")
    page = visit("/prompts/queue", make.user("lead"))
    page.context.set_offline(True)
    press(page, "KeyA")
    expect(page.locator("#queue li")).to_contain_text("There is no connection")


def test_labelling_from_an_arabic_keyboard(visit, make, session):
    for _ in range(3):
        make.prompt()
    page = visit("/prompts/labels", make.user("lead"), language="ar")
    press(page, "Digit9", "KeyT", "Digit2", "Digit9", "Minus")
    eventually(lambda: all(column(session, Prompt.domain_code)))
    labels = session.scalars(select(Tag.labels).order_by(Tag.prompt_id)).all()
    assert labels == [["sports"], ["politics", "sports"], ["other"]]
