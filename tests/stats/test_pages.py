import io
import re
import zipfile

import pytest

from karawan.stats import cache
from karawan.stats.options import StatsOptions
from karawan.stats.report import Topic

SECRET = "جملة <b>سرية</b> طويلة"


@pytest.fixture
def outlier(make):
    """An Egyptian recording twenty times as long as ten others."""
    speaker = make.speaker("EG")
    for _ in range(10):
        make.recording(speaker, accepted=True, seconds=0.5)
    return make.recording(speaker, accepted=True, seconds=10, text=SECRET)


def test_an_empty_corpus_gives_sensible_pages(client, make):
    lead = client(make.user("lead"))
    for topic in Topic:
        page = lead.get(f"/stats/{topic}")
        assert (page.status_code, 'class="empty"' in page.text, "<svg" in page.text) == (200, True, False)
    assert zipfile.ZipFile(io.BytesIO(lead.get("/stats/files/statistics.zip").content)).namelist() == [
        "README.md"
    ]


def test_countries_with_one_sentence_give_pages_whose_every_link_works(client, make, publish):
    make.recording(make.speaker("EG"), accepted=True, prompt=make.prompt(domain_code="health"))
    make.recording(make.speaker("YE-taizzi"), accepted=True, text="؟")
    publish()
    admin = client(make.user("admin"))
    waiting, seen = {"/stats", "/releases/1.0/stats"}, set()
    while waiting:
        answer = admin.get(path := waiting.pop())
        assert answer.status_code == 200, path
        seen.add(path)
        if answer.headers["content-type"].startswith("text/html"):
            assert not re.search(r"\b(nan|inf|None)\b", answer.text), path
            waiting |= set(re.findall(r'href="((?:/releases/1.0)?/stats[^"]*)"', answer.text)) - seen
    assert {"/stats/files/gender.svg", "/releases/1.0/stats/files/dialectal-speech.tex"} <= seen


def test_a_lead_sees_where_their_country_stands(client, make):
    make.recording(make.speaker("SY"), seconds=3, accepted=True)
    make.recording(make.speaker("EG"), seconds=1, accepted=True)
    make.recording(make.speaker("EG"), seconds=4)
    lead = client(make.user("lead", "EG"))
    assert "Place 1 of 2" in lead.get("/stats").text
    accepted = lead.get("/stats?recordings=accepted").text
    assert "Place 2 of 2" in accepted
    assert "/stats/files/countries.csv?recordings=accepted" in accepted


@pytest.mark.parametrize("path", ["/stats/outliers", "/stats/files/outliers.csv", "/api/stats"])
def test_only_its_own_countrys_lead_sees_an_outlier(client, make, outlier, path):
    assert str(outlier.id) in client(make.user("lead", "EG")).get(path).text
    foreign = client(make.user("lead", "SY")).get(path)
    assert foreign.status_code == 200
    assert str(outlier.id) not in foreign.text
    assert "سرية" not in foreign.text


def test_every_lead_sees_the_count_of_outliers(client, make, outlier):
    tables = client(make.user("lead", "SY")).get("/api/stats").json()["tables"]
    assert tables["outlier-counts"] == [
        {"Country": "Egypt", "Very long": 0, "Very short": 0, "Very fast": 0, "Very slow": 1}
    ]


@pytest.mark.parametrize("home", ["/stats", "/releases/1.0/stats"])
def test_an_outlier_comes_with_its_text_and_audio(client, context, make, outlier, publish, home):
    publish()
    admin = client(make.user("admin"))
    page = admin.get(f"{home}/outliers").text
    assert "جملة &lt;b&gt;سرية" in page
    (audio,) = re.findall(r'<audio[^>]* src="([^"]+)"', page)
    assert admin.get(audio).content == context.storage.get(outlier.audio_key)


def test_figures_that_are_out_of_date_say_so_and_files_never_are(client, make, monkeypatch, run_jobs):
    monkeypatch.setattr(cache, "SMALL", 0)
    speaker, lead = make.speaker(), client(make.user("lead"))
    make.recording(speaker)
    assert "Working out the statistics" in lead.get("/stats").text
    assert lead.get("/api/stats").status_code == 202
    run_jobs()
    assert "The corpus has changed" not in lead.get("/stats").text

    make.recording(speaker)
    assert "The corpus has changed" in lead.get("/stats").text
    assert lead.get("/api/stats").json().items() >= {"recordings": 1, "current": False}.items()
    assert "Updating…" in lead.post("/stats/overview").text
    assert lead.get("/stats/files/countries.json").json()[0]["Recordings"] == 2


@pytest.mark.parametrize("path", ["/stats/nothing", "/stats/files/nothing.csv", "/stats/files/age.exe"])
def test_what_does_not_exist_is_not_found(client, make, path):
    assert client(make.user("lead")).get(path).status_code == 404


def test_an_admin_asks_for_semantic_similarity_from_its_page(client, make, run_jobs):
    make.recording(make.speaker())
    admin = client(make.user("admin"))
    assert "Measure it" not in client(make.user("lead")).get("/stats/similarity").text
    (action,) = re.findall(r'action="(/stats[^"]+)"', admin.get("/stats/similarity").text)
    assert "Running the model" in admin.post(action).text
    run_jobs()
    page = admin.get("/stats/similarity").text
    assert ("data-live" in page, "Measure it" in page, "needs two of them" in page) == (False, False, True)


def test_the_public_page_is_off_until_an_admin_turns_it_on(client, context, make):
    speaker = make.speaker("EG", gender="female")
    make.recording(speaker, accepted=True, seconds=36, text=SECRET)
    make.recording(make.speaker("SY"))
    assert client().get("/about").status_code == 404

    with context.transaction() as session:
        StatsOptions(public_page=True).save(session)
    page = client().get("/about").text
    assert "Egypt" in page
    assert "0.01" in page
    for hidden in ("Syria", "سرية", "Female", speaker.alias, speaker.user.name, str(speaker.id)):
        assert hidden not in page
