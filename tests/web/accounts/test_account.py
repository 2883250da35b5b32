import re

import pytest

from karawan.accounts import consent, tokens, users
from tests.support.people import PASSWORD, shown, who


def second_device(client, browser, **fields):
    laptop = client()
    laptop.post(shown(browser.post("/account/device-link", data=fields)))
    return laptop


def revocable(browser):
    return re.findall('name="token" value="(.+?)"', browser.get("/account").text)


def test_a_volunteer_changes_their_alias_details_and_opt_ins(phone, session):
    phone.post(
        "/account/profile", data={"alias": "<i>Nawras", "gender": "male", "allows_public_samples": "yes"}
    )
    speaker = users.get(session, "<i>Nawras").speaker
    assert (who(phone), speaker.alias, speaker.gender) == ("&lt;i&gt;Nawras", "<i>Nawras", "male")
    assert consent.latest(session, speaker).allows_public_samples

    phone.post("/account/profile", data={"alias": "<I>nawras", "gender": ""})
    session.expire_all()
    assert (speaker.alias, speaker.gender) == ("<I>nawras", None)
    assert not consent.latest(session, speaker).allows_public_samples


def test_an_alias_cannot_be_anothers_name_or_alias(client, make, phone):
    other = make.speaker(role="lead")
    for taken in (other.alias, other.user.name):
        assert phone.post("/account/profile", data={"alias": taken}).status_code == 409


def test_staff_keep_their_name_when_their_alias_changes(client, make):
    lead = client(make.speaker(role="lead").user)
    assert 'value="Bulbul"' in lead.post("/account/profile", data={"alias": "Bulbul"}).text
    assert who(lead) == "lead-1"


@pytest.mark.parametrize(
    "weak", ["short", "password1", "12345678", "١٢٣٤٥٦٧٨", "hudhud 7", "karawan1", "x" * 129]
)
def test_a_weak_password_is_refused(phone, session, weak):
    assert phone.post("/account/password", data={"password": weak}).status_code == 422
    assert users.get(session, "Hudhud 7").password_hash is None


@pytest.mark.parametrize("path", ["/account/password", "/account/device-link", "/account/tokens"])
def test_a_new_way_in_needs_the_current_password(locked_phone, path):
    fields = {"password": "lantern ferry orchard", "label": "script"}
    assert "not your current password" in locked_phone.post(path, data=fields | {"current": "wrong"}).text
    assert locked_phone.post(path, data=fields | {"current": PASSWORD}).status_code == 200


def test_changing_the_password_signs_other_devices_out(client, locked_phone):
    laptop = second_device(client, locked_phone, current=PASSWORD)
    assert "Current password" in laptop.get("/account").text

    locked_phone.post("/account/password", data={"current": PASSWORD, "password": "lantern ferry orchard"})
    assert (who(locked_phone), who(laptop)) == ("Hudhud 7", None)


def test_devices_are_revoked_singly_or_together(client, phone):
    laptop = second_device(client, phone)
    (token,) = revocable(phone)
    tablet = second_device(client, phone)

    phone.post("/account/revoke", data={"token": token})
    assert (who(laptop), who(tablet)) == (None, "Hudhud 7")
    phone.post("/account/sign-out-elsewhere")
    assert (who(phone), who(tablet)) == ("Hudhud 7", None)


def test_an_api_token_works_until_its_owner_revokes_it(client, lead, phone):
    secret = shown(phone.post("/account/tokens", data={"label": "script"}), "token")
    program = client()
    program.headers["authorization"] = f"Bearer {secret}"
    assert secret not in phone.get("/account").text
    (token,) = revocable(phone)

    lead.post("/account/revoke", data={"token": token})
    assert who(program) == "Hudhud 7"
    phone.post("/account/revoke", data={"token": token})
    assert who(program) is None


def test_api_tokens_are_limited(phone, monkeypatch):
    monkeypatch.setattr(tokens, "MAX_API_TOKENS", 1)
    assert [phone.post("/account/tokens", data={"label": "a"}).status_code for _ in "12"] == [200, 409]
