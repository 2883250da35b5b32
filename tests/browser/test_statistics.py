from playwright.sync_api import expect


def test_a_chart_fits_a_phone_follows_dark_mode_and_can_be_downloaded(visit, make):
    make.recording(make.speaker("EG"))
    page = visit("/stats", make.user("lead"), language="ar", phone=True)
    chart = page.get_by_role("img", name="الساعات حسب البلد")
    expect(chart).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.emulate_media(color_scheme="dark")
    ink = page.evaluate("getComputedStyle(document.body).color")
    expect(chart.locator("use").first).to_have_css("fill", ink)

    with page.expect_download() as download:
        page.locator("#countries").get_by_role("link").filter(has_text="CSV").click()
    assert "مصر,1,1," in download.value.path().read_text()
