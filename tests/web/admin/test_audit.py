import re

from sqlalchemy import delete, select

from karawan.accounts.models import AuditEntry, User
from tests.support.people import invite


def actions(page):
    return re.findall(r"</td>\s*<td>([A-Z][\w -]+)</td>", page.text)


def test_privileged_actions_are_listed_newest_first(admin, client, make, session):
    user, speaker = make.user("lead"), make.speaker()
    lead = client(user)
    invite(lead, label="A private note")
    lead.post("/team/invitations/1/revoke")
    lead.post(f"/team/speakers/{speaker.id}/recovery-link")
    lead.post(f"/team/speakers/{speaker.id}/role", data={"role": "reviewer"}, follow_redirects=False)
    admin.post(f"/admin/people/{user.id}/disabled", data={"disabled": "yes"})

    by_lead = ["Changed a role", "Made a sign-in link", "Revoked an invitation", "Made an invitation"]
    assert actions(admin.get("/admin/audit")) == ["Disabled a user", *by_lead]
    assert actions(admin.get("/admin/audit", params={"actor": user.id})) == by_lead
    assert "تعطيل حساب" in admin.get("/admin/audit?lang=ar").text


def test_an_erased_account_leaves_no_name_in_the_log(admin, session):
    admin.post("/admin/people", data={"name": "Gone soon", "role": "admin"})
    assert "Gone soon" in admin.get("/admin/audit").text
    session.execute(delete(User).where(User.name == "Gone soon"))
    session.commit()

    page = admin.get("/admin/audit")
    assert actions(page) == ["Made a sign-in link", "Created a user"]
    assert "Gone" not in page.text + str(session.scalars(select(AuditEntry.details)).all())
