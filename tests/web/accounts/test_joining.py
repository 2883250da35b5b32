import re
from datetime import timedelta
from functools import partial

import pytest
from sqlalchemy import func, select, update

from karawan.accounts import consent, invitations, names, users
from karawan.accounts.models import Consent, Invitation, Speaker, User
from karawan.accounts.options import JoiningOptions
from karawan.core.database import now
from tests.support.people import AGREEMENT, at_once, invite, join, who


def count(session, model):
    return session.scalar(select(func.count()).select_from(model))


def test_joining_needs_only_an_age_and_agreement(client, link, session):
    phone = client()
    assert "speech recognition" in phone.get(link).text
    assert "التعرّف على الكلام" in client().get(link, params={"lang": "ar"}).text

    assert join(phone, link, alias=" ", gender="", age_group="").headers["location"] == "/record"

    speaker, given = session.scalars(select(Speaker)).one(), session.scalars(select(Consent)).one()
    assert who(phone) == speaker.alias
    assert (speaker.gender, speaker.age_group) == (None, None)
    assert (given.form.licence, consent.opt_ins(given)) == ("CC-BY-NC-4.0", consent.OptIns(False, False))


def test_what_a_volunteer_chooses_is_kept(client, lead, session):
    link = invite(lead)
    join(client(), link, alias="  نورس  ٧ ", gender="female", age_group="thirties", allows_synthesis="yes")

    speaker = session.scalars(select(Speaker)).one()
    assert (speaker.alias, speaker.gender, speaker.age_group) == ("نورس 7", "female", "thirties")
    assert consent.opt_ins(consent.latest(session, speaker)) == consent.OptIns(True, False)


def test_a_sub_dialects_invitation_offers_its_whole_country(client, make):
    link = invite(client(make.user("lead", "SA")), dialect="SA-najdi")
    assert '<option value="SA-najdi" selected' in client().get(link).text
    assert join(client(), link, dialect="SA-hijazi").status_code == 303


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({"age": "minor"}, 422, "aged 18 or over"),
        ({"age": ""}, 422, "age"),
        ({"agree": ""}, 422, "agree"),
        ({"dialect": "MA"}, 422, "dialects in the list"),
        ({"form_version": 7}, 409, "has just changed"),
        ({"alias": "LEAD-1"}, 409, "is taken"),
        ({"alias": "x" * 61}, 422, "1 to 60 characters"),
    ],
)
def test_a_refused_form_stores_nothing_and_uses_no_place(client, link, session, fields, status, cause):
    answer = join(client(), link, **fields)
    assert (answer.status_code, cause in answer.text) == (status, True)
    assert (count(session, User), count(session, Speaker), session.scalar(select(Invitation.uses))) == (
        1,
        0,
        0,
    )


def test_minors_take_part_only_while_the_campaign_admits_them(client, link, session):
    JoiningOptions(admits_minors=True).save(session)
    session.commit()
    phone = client()
    assert "parent or guardian agrees" in phone.get(link).text
    join(phone, link, age="minor", alias="Young")
    assert not consent.is_needed(session, users.get(session, "Young"))

    JoiningOptions().save(session)
    session.commit()
    assert phone.get("/record").url.path == "/consent"
    assert phone.post("/consent", data=AGREEMENT | {"age": "minor"}).status_code == 422


def test_a_random_alias_that_is_taken_grows_until_it_is_free(client, link, monkeypatch):
    monkeypatch.setattr(names, "new_alias", lambda: "بلبل 1000")
    phones = [client(), client(), client()]
    for phone in phones:
        join(phone, link)
    assert len({who(phone) for phone in phones} - {None}) == 3


def test_an_invitation_admits_exactly_its_number_in_a_rush(client, lead, session):
    link = invite(lead, max_uses=3)
    answers = at_once(*(partial(join, client(), link) for _ in range(8)))
    assert sorted(answer.status_code for answer in answers) == [303] * 3 + [404] * 5
    assert count(session, Speaker) == 3


def test_a_form_whose_answer_was_lost_makes_one_speaker(client, lead, session):
    link = invite(lead, max_uses=1)
    attempt = re.search('name="attempt" value="(.+?)"', client().get(link).text)[1]
    phones = [client(), client()]
    at_once(*(partial(join, phone, link, attempt=attempt, alias="Once") for phone in phones))
    assert ([who(phone) for phone in phones], count(session, Speaker)) == (["Once", "Once"], 1)


def test_an_old_join_form_does_not_sign_the_next_person_in(client, link):
    phone, attempt = client(), "a" * 32
    join(phone, link, attempt=attempt, alias="First")
    phone.post("/sign-out", data={"how": "forget"})
    join(phone, link, attempt=attempt, alias="Second")
    assert who(phone) == "Second"


@pytest.mark.parametrize("end", ["expired", "revoked"])
def test_a_dead_invitation_admits_nobody_but_still_leads_members_back(
    client, lead, link, phone, session, end
):
    if end == "revoked":
        lead.post("/team/invitations/1/revoke")
    else:
        session.execute(update(Invitation).values(expires_at=now() - timedelta(seconds=1)))
        session.commit()

    assert join(client(), link).status_code == 404
    assert end.title() in lead.get("/team/invitations").text
    assert "Continue as \u2068Hudhud 7" in phone.get(link).text


def test_a_lead_sees_and_touches_only_their_own_countries_invitations(client, make, lead):
    link = invite(lead, label="<b>Cairo</b> class")
    other = client(make.user("lead", "MA"))

    page = lead.get("/team/invitations").text
    assert "&lt;b&gt;Cairo" in page
    assert link[-32:] not in page
    assert "Cairo" not in other.get("/team/invitations").text
    assert other.post("/team/invitations/1/revoke").status_code == 403
    assert other.post("/team/invitations", data={"dialect": "EG"}).status_code == 403


@pytest.mark.parametrize("fields", [{"days": 0}, {"days": 10**12}, {"max_uses": invitations.MAX_USES + 1}])
def test_an_invitations_limits_are_bounded(lead, fields):
    answer = lead.post("/team/invitations", data={"dialect": "EG"} | fields)
    assert (answer.status_code, "from 1 to" in answer.text) == (422, True)


def test_staff_become_speakers_under_an_alias(lead, session):
    assert lead.get("/record").url.path == "/consent"
    at_once(*[partial(join, lead, "/consent", dialect="SD")] * 2)

    speaker = session.scalars(select(Speaker)).one()
    assert (speaker.dialect_code, speaker.user.name, count(session, Consent)) == ("SD", "lead-1", 1)
    assert speaker.alias != "lead-1"
    assert lead.get("/consent").url.path == "/record"
