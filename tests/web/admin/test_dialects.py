import pytest

from karawan.taxonomy import dialects, seeding
from tests.support.people import invite, join

IRAQ = {"code": "iq", "name_en": "Iraq", "name_ar": "العراق", "region": "peninsula"}


def names(english):
    return {"name_en": english, "name_ar": "اسم"}


def test_a_new_country_and_sub_dialect_take_volunteers(admin, client):
    admin.post("/admin/dialects", data=IRAQ)
    assert (
        "IQ-mosul-jazira" in admin.post("/admin/dialects/IQ/sub-dialects", data=names("Mo'sul Jazira")).text
    )

    link = invite(admin, dialect="IQ")
    assert join(client(), link, dialect="IQ-mosul-jazira").status_code == 303


def test_a_country_moves_to_a_new_region_with_its_sub_dialects(admin, session):
    admin.post("/admin/regions", data=names("South Arabia"))
    admin.post("/admin/dialects/YE", data=names("The Yemen") | {"region": "south-arabia"})

    assert {each.region_code for each in dialects.listed(session, ["YE"])} == {"south-arabia"}
    assert dialects.get(session, "YE").name_en == "The Yemen"
    assert "South Arabia" in admin.get("/admin/dialects").text


def test_a_sub_dialect_joins_only_its_own_countrys_groups(admin, session):
    admin.post("/admin/dialects/YE/groups", data=names("Highland"))
    path = "/admin/dialects/YE-sanaani"
    assert admin.post(path, data=names("Sanaani") | {"group": "SA-eastern"}).status_code == 422
    admin.post(path, data=names("Sanaani") | {"group": "YE-highland"})
    assert dialects.get(session, "YE-sanaani").group_code == "YE-highland"


@pytest.mark.parametrize(
    ("path", "fields", "cause"),
    [
        ("", IRAQ | {"code": "EG"}, "is taken"),
        ("", IRAQ | {"code": "IRQ"}, "two Latin letters"),
        ("", IRAQ | {"region": "nowhere"}, "options in the list"),
        ("", IRAQ | {"name_ar": " "}, "1 to 60 characters"),
        ("/SA/sub-dialects", names("Eastern"), "is taken"),
        ("/SA/sub-dialects", names("الشمالية"), "Latin letters"),
    ],
)
def test_a_faulty_entry_is_refused(admin, session, path, fields, cause):
    before = len(dialects.listed(session))
    assert cause in admin.post(f"/admin/dialects{path}", data=fields).text
    assert len(dialects.listed(session)) == before


def test_only_an_unused_dialect_is_removed_and_it_stays_removed(admin, make, session):
    make.speaker("SA-najdi")
    make.prompt(dialect="MA")
    make.user("lead", "TN")
    for code in ("SA-najdi", "MA", "TN", "YE"):
        assert "is in use" in admin.post(f"/admin/dialects/{code}/remove").text

    for code in ("DZ", "SA-southern"):
        assert admin.post(f"/admin/dialects/{code}/remove").status_code == 200
    seeding.seed(session)
    assert not {"DZ", "SA-southern"} & {each.code for each in dialects.listed(session)}
