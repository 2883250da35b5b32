import pytest
from sqlalchemy import select

from karawan.accounts.models import AuditEntry
from karawan.accounts.options import JoiningOptions
from karawan.web.routes.admin import settings


@pytest.mark.parametrize("name", settings.groups())
def test_every_group_is_drawn_and_takes_its_own_values_back(admin, session, name):
    group = settings.groups()[name]
    page = admin.get("/admin").text
    assert all(f'id="{name}-{field}"' in page for field in group.model_fields)

    values = {field: value for field, value in group() if value is not False}
    assert "Saved." in admin.post(f"/admin/settings/{name}", data=values).text
    assert group.load(session) == group()
    assert session.scalar(select(AuditEntry)) is None


def test_a_change_is_saved_and_logged(admin, session):
    admin.post("/admin/settings/joining", data={"adult_age": " 19", "admits_minors": "yes"})
    assert JoiningOptions.load(session) == JoiningOptions(adult_age=19, admits_minors=True)

    admin.post("/admin/settings/joining", data={"adult_age": "19"})
    session.expire_all()
    assert not JoiningOptions.load(session).admits_minors
    last = session.scalar(select(AuditEntry.details).order_by(AuditEntry.id.desc()))
    assert last == {"joining.admits_minors": "True → False"}


@pytest.mark.parametrize("typed", ["5", "18.5", "many", ""])
def test_a_bad_value_is_refused_by_its_title(admin, session, typed):
    answer = admin.post("/admin/settings/joining?lang=ar", data={"adult_age": typed, "admits_minors": "yes"})
    assert "«سن الرشد» عدد صحيح من 16 إلى 21" in answer.text
    assert JoiningOptions.load(session) == JoiningOptions()
