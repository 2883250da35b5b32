from playwright.sync_api import expect

from tests.support.speech import item, jsonl, publish


def test_an_admin_uploads_hypotheses_watches_them_scored_and_plays_the_worst(context, make, visit, tmp_path):
    items = [item(speaker, "صباح الخير") for speaker in "ab"]
    publish(context, "1.0", items)
    lines = [{"sha256": each["sha256"], "pred_text": "سباح الخير"} for each in items]
    (tmp_path / "heard.jsonl").write_text(jsonl(lines))
    page = visit("/releases/1.0/evaluation", make.user("admin"), language="en", phone=True)
    page.get_by_label("The model's name").fill("mine")
    page.locator("input[type=file]").set_input_files(tmp_path / "heard.jsonl")
    page.get_by_role("button", name="Upload and score").click()
    expect(page.locator("#ranking .wer").first).to_contain_text("50.0")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.get_by_role("link", name="Errors").click()
    expect(page.locator(".aligned .wrong").first).to_have_text("صباحسباح")
    assert page.locator("audio").first.evaluate("audio => audio.play().then(() => audio.duration)") == 1
