from playwright.sync_api import expect

from tests.support.people import PASSWORD


def copied_link(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    expect(page.get_by_role("img", name="QR code").locator("svg")).to_be_visible()
    page.wait_for_load_state()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def agree(page, alias):
    page.get_by_label("الاسم المستعار").fill(alias)
    page.get_by_label("نعم", exact=True).check()
    page.get_by_label("قرأت").check()
    page.get_by_role("button", name="ابدأ التسجيل").click()
    page.wait_for_url("**/record")


def test_two_people_join_on_one_phone_and_both_get_back_in(visit, make):
    lead = visit("/team/invitations", make.user("lead"))
    lead.get_by_role("button", name="Make a link").click()
    link = copied_link(lead)

    phone = visit(link, language="ar", phone=True)
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")
    agree(phone, "هدهد 7")
    phone.goto(link)
    phone.get_by_role("link", name="هذه أول مرة لي").click()
    agree(phone, "نورس")

    phone.goto("/account")
    phone.get_by_label("كلمة المرور الجديدة").fill(PASSWORD)
    phone.get_by_role("button", name="احفظ كلمة المرور").click()
    expect(phone.get_by_label("كلمة المرور الحالية").first).to_be_visible()
    phone.locator("form[action='/sign-out'] button").click()
    phone.get_by_role("button", name="هدهد 7").click()
    phone.wait_for_url("**/record")

    phone.goto("/sign-in")
    phone.get_by_label("الاسم أو الاسم المستعار").fill("نورس")
    phone.get_by_label("كلمة المرور", exact=True).fill("كلمة خاطئة")
    phone.keyboard.press("Enter")
    expect(phone.get_by_role("alert")).to_contain_text("غير صحيحة")
    phone.get_by_label("كلمة المرور", exact=True).fill(PASSWORD)
    phone.keyboard.press("Enter")
    expect(phone.get_by_role("heading", level=1)).to_contain_text("نورس")


def test_a_lead_copies_a_recovery_link_from_a_speakers_page(visit, make):
    speaker = make.speaker()
    lead = visit(f"/team/speakers/{speaker.id}", make.user("lead"))
    lead.locator("form[action$='/recovery-link'] button").click()

    phone = visit(copied_link(lead), phone=True)
    phone.get_by_role("button", name="Sign in").click()
    expect(phone.get_by_role("heading", level=1)).to_contain_text("Welcome")


def test_an_admin_saves_every_group_of_settings_as_it_is_drawn(visit, make):
    page = visit("/admin", make.user("admin"))
    page.get_by_label("Admit minors").check()
    for form in page.locator("main form").all():
        with page.expect_navigation():
            form.get_by_role("button", name="Save").click()
        expect(page.get_by_role("status")).to_have_text("Saved.")

    page.goto("/admin/audit")
    expect(page.locator("tbody code")).to_have_text(["joining.admits_minors: False → True"])
