from datetime import timedelta
from functools import partial

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import select, update

from karawan.accounts import passwords, tokens, users
from karawan.accounts.models import Token
from karawan.core.database import now
from karawan.web.access import SESSION_COOKIE
from karawan.web.routes.accounts import device
from tests.support.people import PASSWORD, at_once, join, who


def sign_in(browser, name="Hudhud 7", password=PASSWORD):
    return browser.post("/sign-in", data={"name": name, "password": password}, follow_redirects=False)


def resume(browser, session, name):
    return browser.post(f"/resume/{users.get(session, name).id}")


def test_a_link_survives_a_preview_and_has_one_winner(client, make):
    link = f"/sign-in/{make.token(make.user(), 'link')}"
    browsers = [client() for _ in range(8)]
    assert client().get(link).status_code == 200

    at_once(*(partial(browser.post, link) for browser in browsers))

    assert [who(browser) for browser in browsers].count("volunteer-1") == 1
    assert "has been used" in client().get(link).text


@pytest.mark.parametrize("kind", ["link", "device", "kept", "joining", "api"])
def test_only_a_session_works_as_a_cookie(client, make, kind):
    browser = client()
    browser.cookies.set(SESSION_COOKIE, make.token(make.user(), kind))
    assert who(browser) is None


def test_no_secret_is_stored(locked_phone, session):
    assert locked_phone.cookies[SESSION_COOKIE] not in session.scalars(select(Token.hash)).all()
    assert users.get(session, "Hudhud 7").password_hash.startswith("$argon2id$")


@pytest.mark.parametrize(
    ("role", "column", "days", "stays"),
    [
        ("volunteer", "used_at", 179, True),
        ("volunteer", "used_at", 181, False),
        ("lead", "used_at", 29, True),
        ("lead", "used_at", 31, False),
        ("volunteer", "expires_at", 1, False),
    ],
)
def test_sessions_end_when_idle_or_old(client, make, session, role, column, days, stays):
    browser = client()
    browser.cookies.set(SESSION_COOKIE, make.token(make.user(role), "session"))
    session.execute(update(Token).values({column: now() - timedelta(days=days)}))
    session.commit()

    assert (who(browser) is not None) is stays
    if stays:
        assert now() - session.scalar(select(Token.used_at)) < timedelta(hours=1)


def test_signing_in_replaces_the_session_and_signing_out_ends_it(client, locked_phone):
    first = locked_phone.cookies[SESSION_COOKIE]
    sign_in(locked_phone)
    second = locked_phone.cookies[SESSION_COOKIE]
    locked_phone.post("/sign-out")

    assert first != second
    for secret in (first, second):
        copy = client()
        copy.cookies.set(SESSION_COOKIE, secret)
        assert who(copy) is None


def test_an_alias_signs_in_as_any_keyboard_types_it(client, locked_phone):
    laptop = client()
    sign_in(laptop, " hudhud  ٧")
    assert who(laptop) == "Hudhud 7"


def test_every_refusal_reads_the_same(client, locked_phone, session):
    answers = [sign_in(client(), password="wrong"), sign_in(client(), "nobody"), sign_in(client(), "lead-1")]
    users.get(session, "Hudhud 7").disabled_at = now()
    session.commit()
    answers.append(sign_in(client()))

    assert len({(answer.status_code, answer.text) for answer in answers}) == 1
    assert "do not match" in answers[0].text


def test_guessing_is_stopped_without_locking_out_the_class_or_the_owner(client, locked_phone):
    def at(address):
        return TestClient(locked_phone.app, client=(address, 1))

    allowed = passwords.TRIES_BY_NAME_AND_ADDRESS.times
    guesses = [sign_in(at("school"), "HUDHUD ٧", f"guess {n}").status_code for n in range(allowed + 1)]
    assert guesses == [422] * allowed + [429]
    assert sign_in(at("school")).status_code == 429

    assert {sign_in(at("school"), f"pupil {n}").status_code for n in range(15)} == {422}
    assert sign_in(at("home")).status_code == 303


def test_guessing_from_many_addresses_is_stopped_too(context, client, locked_phone):
    for number in range(passwords.TRIES_BY_NAME.times - 1):
        passwords.count_try(context, "Hudhud 7", f"address {number}")
    assert sign_in(client()).status_code == 429


def test_two_people_without_passwords_share_a_phone(phone, link, session):
    assert "Who is using this device?" in phone.get(link).text
    assert "this device keeps their place" in phone.get(link, params={"new": 1}).text

    join(phone, link, alias="Sister")
    assert who(phone) == "Sister"
    for name in ("Hudhud 7", "Sister", "Hudhud 7"):
        resume(phone, session, name)
        assert who(phone) == name
    assert phone.get("/sign-in").text.count("Continue as") == 2


def test_only_the_browser_that_keeps_someone_can_resume_them(client, phone, link, session):
    join(phone, link, alias="Sister")
    assert resume(client(), session, "Hudhud 7").status_code == 404
    assert resume(phone, session, "lead-1").status_code == 404


def test_someone_with_a_password_is_not_kept(locked_phone, link, session):
    assert "can come back with their password" in locked_phone.get(link, params={"new": 1}).text
    join(locked_phone, link, alias="Sister")
    assert resume(locked_phone, session, "Hudhud 7").status_code == 404

    sign_in(locked_phone)
    assert who(locked_phone) == "Hudhud 7"
    assert resume(locked_phone, session, "Sister").status_code == 200


@pytest.mark.parametrize(("how", "comes_back"), [("keep", "Hudhud 7"), ("forget", None)])
def test_signing_out_without_a_password_asks_first(phone, session, how, comes_back):
    assert "How do you want to get back in?" in phone.post("/sign-out").text
    assert who(phone) == "Hudhud 7"

    phone.post("/sign-out", data={"how": how})
    assert who(phone) is None
    resume(phone, session, "Hudhud 7")
    assert who(phone) == comes_back


def test_a_full_device_refuses_rather_than_forget_someone(phone, link, monkeypatch):
    monkeypatch.setattr(device, "MAX_KEPT", 1)
    join(phone, link, alias="Second")
    assert join(phone, link, alias="Third").status_code == 409
    assert who(phone) == "Second"


@pytest.mark.parametrize(
    ("agent", "name"),
    [
        ("Mozilla/5.0 (Linux; Android 10; K) Chrome/131.0 Mobile Safari/537.36", "Chrome · Android"),
        ("Mozilla/5.0 (iPhone; CPU iPhone OS 17_6 like Mac OS X) Safari/604.1", "Safari · iPhone"),
        ("Mozilla/5.0 (Windows NT 10.0) Chrome/131.0 Safari/537.36 Edg/131.0", "Edge · Windows"),
        ("curl/8.5", ""),
    ],
)
def test_a_device_is_named_briefly(agent, name):
    assert tokens.device_name(agent) == name
