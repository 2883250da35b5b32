import uuid

import pytest

from karawan.accounts import users
from tests.support.people import PASSWORD, shown, who


def recover(lead, speaker):
    return lead.post(f"/team/speakers/{speaker.id}/recovery-link")


def set_role(lead, speaker, role):
    return lead.post(f"/team/speakers/{speaker.id}/role", data={"role": role}, follow_redirects=False)


def test_a_recovery_link_replaces_a_forgotten_password_and_any_earlier_link(
    client, lead, locked_phone, session
):
    speaker = users.get(session, "Hudhud 7").speaker
    earlier, link = shown(recover(lead, speaker)), shown(recover(lead, speaker))
    new_phone = client()

    assert new_phone.post(earlier).status_code == 404
    assert "removes your old password" in new_phone.get(link).text
    new_phone.post(link)
    assert who(new_phone) == "Hudhud 7"
    assert client().post("/sign-in", data={"name": "Hudhud 7", "password": PASSWORD}).status_code == 422
    assert new_phone.post("/account/password", data={"password": "lantern ferry orchard"}).status_code == 200


@pytest.mark.parametrize(
    ("caller", "role", "dialect", "allowed"),
    [
        ("lead", "volunteer", "EG", True),
        ("lead", "reviewer", "EG", True),
        ("lead", "volunteer", "MA", False),
        ("lead", "lead", "EG", False),
        ("lead", "admin", "EG", False),
        ("admin", "volunteer", "MA", True),
        ("admin", "admin", "EG", False),
    ],
)
def test_only_a_lower_role_in_ones_own_country_is_reached(client, make, caller, role, dialect, allowed):
    caller, speaker = client(make.user(caller)), make.speaker(dialect, role=role)
    assert recover(caller, speaker).status_code == (200 if allowed else 403)
    assert set_role(caller, speaker, "volunteer").status_code == (303 if allowed else 403)


def test_a_reviewer_who_also_serves_another_country_is_out_of_reach(lead, make, session):
    speaker = make.speaker(role="reviewer")
    users.with_id(session, speaker.user_id).countries = ["EG", "MA"]
    session.commit()
    assert (recover(lead, speaker).status_code, set_role(lead, speaker, "volunteer").status_code) == (
        403,
        403,
    )


def test_an_unknown_speaker_is_not_found(lead):
    assert lead.post(f"/team/speakers/{uuid.uuid4()}/recovery-link").status_code == 404


def test_a_new_reviewer_gains_their_own_country_alone(lead, phone, session):
    user = users.get(session, "Hudhud 7")
    user.countries = ["EG", "MA"]
    session.commit()
    assert set_role(lead, user.speaker, "lead").status_code == 422

    set_role(lead, user.speaker, "reviewer")
    session.refresh(user)
    assert (user.scope, phone.get("/review").status_code) == (["EG"], 200)

    set_role(lead, user.speaker, "volunteer")
    assert phone.get("/review").status_code == 403


def test_a_lead_gains_nothing_from_a_link_once_its_account_is_promoted(client, make, lead, session):
    speaker, borrowed = make.speaker(), client()
    borrowed.post(shown(recover(lead, speaker)))
    borrowed.post("/account/password", data={"password": PASSWORD})
    spare = shown(recover(lead, speaker))

    page = client(make.user("admin")).post(f"/admin/people/{speaker.user_id}", data={"role": "admin"})

    assert (who(borrowed), client().post(spare).status_code) == (None, 404)
    assert users.with_id(session, speaker.user_id).password_hash is None
    assert "Admin" in client().post(shown(page)).text
