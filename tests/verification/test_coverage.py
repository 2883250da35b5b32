import csv
from datetime import timedelta

import pytest

from karawan.accounts.models import Gender
from karawan.verification import coverage


@pytest.fixture
def lead(client, make):
    """A Yemeni lead with 0.4 minutes from a Ta'izzi man, and 0.1 from another who gave no gender."""
    health = make.prompt(dialect="YE", domain_code="health")
    man, unknown = make.speaker("YE-taizzi", gender=Gender.MALE), make.speaker("YE-taizzi")
    make.recording(man, accepted=True, seconds=24, prompt=health)
    make.recording(unknown, accepted=True, seconds=6)
    make.recording(unknown, prompt=health)
    make.recording(make.speaker("EG"), accepted=True, prompt=health)
    lead = client(make.user("lead", "YE"))
    targets = {"dialect": ["YE-sanaani", "YE-taizzi"], "minutes": [9, 1]}
    lead.post("/team/coverage/targets", data=targets).raise_for_status()
    return lead


def downloaded(lead):
    _header, *rows = csv.reader(lead.get("/team/coverage/table.csv").text.splitlines())
    return {(kind, name): [float(cell) if cell else None for cell in cells] for kind, name, *cells in rows}


def test_minutes_stand_against_targets(lead):
    rows = downloaded(lead)
    assert rows["Country", "Yemen"] == [0.5, 10, 9.5, 2, 80]
    assert rows["Dialect", "Sana'ani"] == [0, 9, 9, 0, None]
    assert rows["Dialect", "Ta'izzi"] == [0.5, 1, 0.5, 2, 80]
    assert rows["Gender", "Male"] == [0.4, 5, 4.6, 1, 100]
    assert rows["Gender", "Not given"] == [0.1, None, 0, 1, 100]
    assert rows["Domain", "Health"] == [0.4, 1, 0.6, None, None]
    assert rows["Domain", "Not given"][0] == 0.1


def test_the_page_says_what_to_do_next(lead):
    page = lead.get("/team/coverage").text.replace("&#39;", "")
    assert "Recruit speakers of these dialects: Sanaani and Taizzi." in page
    assert "over 25% of the speech: Taizzi." in page
    assert "Recruit more women." in page
    assert "these domains: Social, Politics, and Economy." in page


def test_a_large_country_reuses_its_count_by_domain_for_a_while(lead, make, monkeypatch):
    monkeypatch.setattr(coverage, "COUNTED_LIVE_MINUTES", 0)
    downloaded(lead)
    make.recording(make.speaker("YE"), accepted=True, seconds=6)
    assert downloaded(lead)["Domain", "Not given"][0] == 0.1
    monkeypatch.setattr(coverage, "DOMAIN_COUNT_LIFETIME", timedelta(0))
    assert downloaded(lead)["Domain", "Not given"][0] == 0.2


def test_targets_are_checked(lead):
    for form, status in [
        ({"dialect": "EG", "minutes": 5}, 403),
        ({"dialect": "YE-taizzi", "minutes": -1}, 422),
        ({"dialect": ["YE-taizzi", "YE-sanaani"], "minutes": 5}, 422),
    ]:
        assert lead.post("/team/coverage/targets", data=form).status_code == status
    assert lead.get("/team/coverage?country=EG").status_code == 404


def test_the_page_opens_on_the_country_with_the_most_speech(make, client):
    admin = client(make.user("admin"))
    make.recording(make.speaker("JO"))
    assert "table.csv?country=JO" in admin.get("/team/coverage").text
    make.recording(make.speaker("TN"), accepted=True)
    assert "table.csv?country=TN" in admin.get("/team/coverage").text
    assert "table.csv?country=EG" in client(make.user("lead")).get("/team/coverage").text
