import pytest
from sqlalchemy import select

from karawan.accounts import consent
from karawan.accounts.models import Consent
from karawan.recordings.models import Recording
from tests.support import studio
from tests.support.factory import wav
from tests.support.people import join

NEW_FORM = {
    "replaces": 1,
    "text_en": "First.\r\n\r\n\r\n<b>Second</b>, under CC BY 4.0.",
    "text_ar": "برخصة CC BY 4.0.",
    "licence": "cc by 4.0",
}


def test_a_new_form_is_put_to_speakers_whose_old_consent_still_covers_their_takes(
    admin, client, make, session
):
    speaker = make.speaker()
    volunteer = client(speaker.user)
    volunteer.post("/account/profile", data={"alias": speaker.alias, "allows_synthesis": "yes"})
    make.prompt()
    (offer,) = studio.offers(volunteer)
    assert "Version 2 is now in use" in admin.post("/admin/consent", data=NEW_FORM).text

    page = volunteer.get("/record")
    assert page.url.path == "/consent"
    assert "<p>First.</p><p>&lt;b&gt;Second" in page.text
    assert 'name="allows_synthesis" value="yes" checked' in page.text
    assert studio.upload(volunteer, offer, wav()).is_success

    assert join(volunteer, "/consent", form_version=1).status_code == 409
    join(volunteer, "/consent", form_version=2)
    assert volunteer.get("/record").url.path == "/record"
    session.expire_all()
    given = session.scalars(select(Consent).order_by(Consent.id)).all()
    assert [each.form.licence for each in given] == ["CC-BY-NC-4.0", "CC-BY-4.0"]
    assert [each.allows_synthesis for each in given] == [False, False]
    assert session.scalar(select(Recording.consent_id)) == given[0].id


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"licence": "CC0"}, "must name the licence, CC0-1.0"),
        ({"text_ar": "برخصة CC BY-NC 4.0."}, "must name the licence"),
        ({"licence": "رخصة"}, "SPDX"),
        ({"replaces": 0}, "Someone else has just changed"),
        ({"text_en": "CC BY 4.0 " * 2001}, "at most 20000"),
    ],
)
def test_a_faulty_form_is_refused(admin, session, fields, cause):
    assert cause in admin.post("/admin/consent", data=NEW_FORM | fields).text
    assert consent.current_form(session).version == 1


def test_saving_the_same_form_asks_nobody_again(admin, session):
    form = consent.current_form(session)
    same = {name: getattr(form, name).replace("\n", "\r\n") for name in ("text_en", "text_ar", "licence")}
    assert "Nothing in the form has changed" in admin.post("/admin/consent", data=NEW_FORM | same).text
