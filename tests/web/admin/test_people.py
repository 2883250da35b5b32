import html
import re
from functools import partial

import pytest

from karawan.accounts import paging, users
from tests.support.people import at_once, invite, join, shown, who


def listed(page):
    return re.findall(r'href="/admin/people/\d+"><bdi>(.+?)<', page.text)


def test_a_new_lead_gets_a_link_into_their_countries(admin, client, session):
    fields = {"name": "Maghreb lead", "role": "lead", "countries": ["TN", "MA"]}
    browser = client()
    browser.post(shown(admin.post("/admin/people", data=fields)))

    assert who(browser) == "Maghreb lead"
    assert users.get(session, "Maghreb lead").scope == ["MA", "TN"]
    assert admin.post("/admin/people", data=fields).status_code == 409


@pytest.mark.parametrize("countries", [[], ["XX"]])
def test_a_lead_needs_a_real_country(admin, countries):
    fields = {"name": "Lead", "role": "lead", "countries": countries}
    assert admin.post("/admin/people", data=fields).status_code == 422


def test_people_are_found_by_name_alias_role_and_country(admin, make):
    speaker, _lead = make.speaker("MA"), make.user("lead")

    def found(**asked):
        return listed(admin.get("/admin/people", params={"q": "", "role": "", "country": ""} | asked))

    assert found() == ["lead-3", "volunteer-2", "admin-1"]
    assert found(q=speaker.alias) == found(country="MA") == found(q="VOLUN") == ["volunteer-2"]
    assert found(role="lead") == ["lead-3"]
    assert found(q="%") == []


def test_pages_hold_everyone_once_and_keep_the_search(admin, make, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_SIZE", 2)
    names = [make.user().name for _ in range(5)]
    seen, query = [], ["?q=volunteer"]
    while query:
        page = admin.get("/admin/people" + html.unescape(query[0]))
        seen += listed(page)
        query = re.findall('rel="next" href="(.+?)"', page.text)
    assert seen == names[::-1]


def test_a_changed_role_applies_at_once(admin, client, make):
    user = make.user("lead")
    lead = client(user)
    admin.post(f"/admin/people/{user.id}", data={"role": "lead", "countries": ["MA"]})
    assert lead.post("/team/invitations", data={"dialect": "EG"}).status_code == 403
    assert invite(lead, dialect="MA")


def test_disabling_ends_sessions_and_invitations_for_good(admin, client, make):
    user = make.user("lead")
    lead, path = client(user), f"/admin/people/{user.id}"
    link = invite(lead)

    assert "Disabled" in admin.post(f"{path}/disabled", data={"disabled": "yes"}).text
    assert (who(lead), join(client(), link).status_code) == (None, 404)
    assert admin.post(f"{path}/link").status_code == 409

    admin.post(f"{path}/disabled", data={"disabled": "no"})
    assert who(lead) is None
    browser = client()
    browser.post(shown(admin.post(f"{path}/link")))
    assert who(browser) == user.name

    admin.post(f"{path}/sign-out")
    assert who(browser) is None


def test_the_last_admin_can_be_neither_demoted_nor_disabled(admin, make):
    other = make.user("admin")
    admin.post(f"/admin/people/{other.id}/disabled", data={"disabled": "yes"})

    assert "only admin" in admin.post("/admin/people/1", data={"role": "volunteer"}).text
    assert "only admin" in admin.post("/admin/people/1/disabled", data={"disabled": "yes"}).text


def test_admins_who_all_step_down_at_once_leave_one(client, make, session):
    admins = [make.user("admin") for _ in range(5)]
    at_once(*(partial(client(a).post, f"/admin/people/{a.id}", data={"role": "volunteer"}) for a in admins))
    assert len(session.scalars(users.ADMINS).all()) == 1
