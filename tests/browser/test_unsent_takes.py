"""A take that was saved arrives once, whatever happens to the network, the tab or the server."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from karawan.accounts.models import Speaker
from karawan.privacy import merging
from karawan.recordings.models import Recording
from karawan.web.access import SESSION_COOKIE
from tests.support import studio
from tests.support.processes import eventually
from tests.support.studio import button

ALL_SENT = "All your recordings have been sent."


@pytest.fixture
def open_studio(visit, launch, speech, make):
    """Return a function that opens the page for a speaker, once the phone has its offline copy."""
    browser = launch(speech)

    def open_for(speaker, prompts):
        for _ in range(prompts):
            make.prompt()
        page = visit("/record", speaker.user, phone=True, using=browser)
        expect(button(page, "Record")).to_be_visible()
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        return page

    return open_for


@pytest.fixture
def become(make, server):
    def sign_in(page, speaker):
        cookie = {"name": SESSION_COOKIE, "value": make.token(speaker.user, "session"), "url": server.url}
        page.context.add_cookies([cookie])

    return sign_in


def expect_waiting(page, count):
    expect(page.get_by_text("Recordings waiting to be sent")).to_have_text(
        f"Recordings waiting to be sent: {count}"
    )


def arrived(session):
    return sorted(session.execute(select(Recording.shown_text, Recording.speaker_id)))


def lose_replies(page, count):
    """Let the server store the next takes, and break the connection before the page hears of it."""
    lost = []
    devtools = page.context.new_cdp_session(page)

    def on_reply(event):
        request = {"requestId": event["requestId"]}
        if len(lost) < count:
            lost.append(event["responseStatusCode"])
            devtools.send("Fetch.failRequest", request | {"errorReason": "ConnectionReset"})
        else:
            devtools.send("Fetch.continueRequest", request)

    devtools.on("Fetch.requestPaused", on_reply)
    devtools.send("Fetch.enable", {"patterns": [{"urlPattern": "*/api/takes/*", "requestStage": "Response"}]})
    return lost


def test_thirty_takes_arrive_exactly_once_each(open_studio, make, server, session):
    speaker = make.speaker()
    page = open_studio(speaker, prompts=35)
    phone, read = page.context, []

    def take(count):
        read.extend(studio.take(page) for _ in range(count))

    take(5)
    expect(page.get_by_text(ALL_SENT)).to_be_visible()

    phone.set_offline(True)
    take(5)
    phone.new_cdp_session(page).send("Network.clearBrowserCache")
    page.reload()
    expect_waiting(page, 5)
    take(5)

    page.close()
    page = phone.new_page()
    page.goto("/")
    expect_waiting(page, 10)
    assert len(arrived(session)) == 5

    lost = lose_replies(page, 3)
    phone.set_offline(False)
    take(5)
    expect(page.get_by_text(ALL_SENT)).to_be_visible()
    assert lost == [200, 200, 200]

    take(2)
    server.kill()
    take(3)
    page.reload()
    take(3)
    server.start()
    take(2)
    expect(page.get_by_text(ALL_SENT)).to_be_visible()

    assert len(set(read)) == 30
    assert arrived(session) == sorted((sentence, speaker.id) for sentence in read)


def test_two_people_on_one_phone_keep_their_takes_apart(open_studio, become, make, session):
    first, second = make.speaker(), make.speaker()
    page = open_studio(first, prompts=3)
    page.context.set_offline(True)
    by_first = studio.take(page)
    become(page, second)
    page.context.set_offline(False)
    expect(page.get_by_text("Sign in again, and they will be sent")).to_be_visible()
    expect(page.get_by_text("You have been signed out")).to_be_visible()

    page.reload()
    expect(page.get_by_text("unsent recordings by someone who is not signed in")).to_be_visible()
    by_second = studio.take(page)
    expect(page.get_by_text(ALL_SENT)).to_be_visible()
    assert arrived(session) == [(by_second, second.id)]

    become(page, first)
    page.goto("/recordings")
    expect(page.get_by_text(ALL_SENT)).to_be_visible()
    assert arrived(session) == sorted([(by_first, first.id), (by_second, second.id)])


def test_a_take_follows_its_speaker_into_a_merged_account(open_studio, become, make, session):
    gone, kept = make.speaker(), make.speaker()
    page = open_studio(gone, prompts=1)
    page.context.set_offline(True)
    sentence = studio.take(page)
    merging.merge(session, None, session.get(Speaker, kept.id), session.get(Speaker, gone.id))
    session.commit()
    become(page, kept)
    page.context.set_offline(False)
    page.goto("/recordings")
    assert eventually(lambda: arrived(session)) == [(sentence, kept.id)]


def test_the_offline_copy_goes_when_its_speaker_signs_out(open_studio, make):
    page = open_studio(make.speaker(), prompts=1)
    page.reload()
    has_copy = "caches.match('/record').then(Boolean)"
    assert page.evaluate(has_copy)
    page.evaluate("fetch('/sign-out', {method: 'POST', headers: {'X-Requested-With': 'fetch'}})")
    assert not page.evaluate(has_copy)


def test_a_take_that_was_not_saved_yet_survives_a_reload(open_studio, make, session):
    page = open_studio(make.speaker(), prompts=5)
    sentence = studio.record(page)
    page.reload()
    studio.save(page)
    assert [text for text, _ in eventually(lambda: arrived(session))] == [sentence]


def test_a_phone_with_no_room_holds_the_take_until_it_can_send_it(open_studio, make, session):
    page = open_studio(make.speaker(), prompts=2)
    page.evaluate(
        "() => { IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') } }"
    )
    page.context.set_offline(True)
    sentence = studio.record(page)
    button(page, "Save and next").click()
    expect(page.get_by_text("This device has no room")).to_be_visible()
    page.context.set_offline(False)
    button(page, "Save and next").click()
    expect(page.locator("#sentence")).not_to_have_text(sentence)
    assert [text for text, _ in arrived(session)] == [sentence]


def test_a_refused_take_stays_on_the_phone_and_holds_up_no_other(open_studio, make, session):
    page = open_studio(make.speaker(), prompts=3)
    page.route("**/api/takes/*", lambda route: route.fulfill(status=422, json={"detail": "A reason."}))
    studio.take(page)
    expect(page.get_by_text("This recording could not be sent. A reason.")).to_be_visible()
    page.unroute("**/api/takes/*")
    second = studio.take(page)
    expect(page.get_by_text("Recordings waiting")).to_be_hidden()
    assert [text for text, _ in eventually(lambda: arrived(session))] == [second]
    with page.expect_download() as saved:
        button(page, "Save the file").click()
    assert saved.value.path().stat().st_size
    button(page, "Try again").click()
    expect(page.get_by_text(ALL_SENT)).to_be_visible()
    assert len(arrived(session)) == 2


def test_late_prompts_of_another_mode_do_not_replace_the_sentence_that_was_read(open_studio, make, session):
    formal = make.prompt(variety="msa")
    page = open_studio(make.speaker(), prompts=1)
    held = []
    page.route("**/api/prompts/next?variety=dialect*", lambda route: held.append(route))
    first = studio.take(page)
    page.locator("#varieties label", has=page.locator("[value=msa]")).click()
    assert studio.record(page) == formal.text
    make.prompt()
    with page.expect_response("**/api/prompts/next?variety=dialect*"):
        held[0].continue_()
    page.wait_for_timeout(1000)
    expect(page.locator("#sentence")).to_have_text(formal.text)
    studio.save(page)
    eventually(lambda: len(arrived(session)) == 2)
    assert {text for text, _ in arrived(session)} == {first, formal.text}
