import zipfile

from playwright.sync_api import expect

from tests.releases.helpers import voice
from tests.support.processes import eventually


def test_from_a_preview_to_a_download_and_a_withdrawal(visit, make):
    leaving, _ = voice(make), voice(make)
    admin = visit("/releases", make.user("admin"))
    admin.get_by_role("button", name="Preview the release").click()
    expect(admin.locator("#preview")).to_contain_text("Thin splits")
    admin.get_by_label("Version").fill("1.0")
    admin.get_by_label("Do not evaluate").check()
    admin.get_by_role("button", name="Create the release").click()
    expect(admin.locator("#contents")).to_contain_text("Published on")

    researcher = visit("/data")
    for label, answer in [
        ("name", "R"),
        ("Email", "r@example.org"),
        ("Institution", "U"),
        ("use the", "ASR"),
    ]:
        researcher.get_by_label(label).fill(answer)
    researcher.get_by_label("I accept").check()
    researcher.get_by_role("button", name="Send the request").click()
    expect(researcher.get_by_role("status")).to_contain_text("Thank you")
    admin.goto("/access-requests")
    admin.get_by_role("button", name="Give access").click()
    researcher.goto(admin.locator("#link").inner_text())
    researcher.get_by_role("button", name="Prepare the file").click()
    with researcher.expect_download() as download:
        researcher.get_by_role("link", name="Download,").click()
    assert "1.0-r0-EG-karawan/manifest.jsonl" in zipfile.ZipFile(download.value.path()).namelist()

    volunteer = visit("/account/withdraw", leaving.user, phone=True)
    device = (
        volunteer.locator("script[src$='forms.js']").get_attribute("src").replace("forms", "recording/device")
    )
    for number, owner in enumerate([str(leaving.id), "someone else"]):
        item = {"id": number, "fields": {"speaker_id": owner, "prompt_id": 1}}
        volunteer.evaluate("async ([path, item]) => (await import(path)).addItem(item)", [device, item])
    volunteer.get_by_label("I understand").check()
    volunteer.get_by_role("button", name="Erase my account").click()
    expect(volunteer.get_by_role("heading", level=1)).to_have_text("You have withdrawn")
    owners = "async (path) => (await (await import(path)).items()).map((item) => item.fields.speaker_id)"
    eventually(lambda: volunteer.evaluate(owners, device) == ["someone else"])

    admin.goto("/admin/withdrawals")
    expect(admin.get_by_role("region", name="Downloads")).to_contain_text("r@example.org")
