"""Results as an admin meets them, from uploaded hypotheses whose errors are known."""

import json
import re

import pytest
from sqlalchemy import delete, func, select, update

from karawan.evaluation import erasure, leaderboard
from karawan.evaluation.models import Hypothesis, SpeakerScore, WorstClip
from karawan.releases.models import Release, ReleaseItem
from tests.support.speech import item, jsonl, publish, upload

SAID = "صباح الخير يا جماعة"
WITH_ERRORS = [SAID, "سباح الخير يا جماعة", "سباح الخير يا", "سباح الخير", "لا"]
HOME = "/releases/1.0/evaluation"

# Each recording, with the words of four that the weak model gets wrong. The strong one gets one fewer.
CASES = [
    (item("a", SAID, gender="female", domain="social"), 1),
    (item("a", SAID, seed=1, gender="female", domain="sports"), 1),
    (item("b", SAID, gender="male", age_group="twenties"), 2),
    (item("c", SAID), 4),
    (item("d", SAID, "SA-qatifi"), 3),
    (item("e", SAID, "SA-hassawi"), 4),
    (item("a", SAID, seed=2, subset="accented", variety="msa"), 1),
    (item("b", SAID, seed=2, subset="accented", variety="msa"), 1),
    (item("b", SAID, seed=3, subset="noise"), 4),
]
ITEMS = [each for each, _errors in CASES]


@pytest.fixture
def target(context, run_jobs):
    target = publish(context, "1.0", [*ITEMS, item("f", SAID, split="dev")])
    for model, fewer in [("weak", 0), ("strong", 1)]:
        upload(context, target, model, ITEMS, [WITH_ERRORS[errors - fewer] for _item, errors in CASES])
    run_jobs()
    return target


@pytest.fixture
def admin(client, make):
    return client(make.user("admin"))


def rates(admin, path, model="weak"):
    return {
        row["group"]: row["wer"] for row in admin.get(f"{HOME}/{path}.json").json() if row["model"] == model
    }


def test_the_headline_is_the_mean_over_countries_and_not_the_pooled_rate(target, karawan):
    strong, weak = json.loads(karawan("leaderboard", "--release", "1.0", "--json").stdout)
    assert (weak["model"], weak["wer"], weak["pooled"]["wer"]) == ("weak", (50 + 87.5) / 2, 62.5)
    assert (strong["wer"], strong["speakers"], strong["uploaded"]) == ((25 + 62.5) / 2, 5, True)
    assert weak["wer_margin"] > 0
    assert weak["normalizer"] == "bulbul"


def test_each_breakdown_counts_its_own_recordings(target, admin):
    assert rates(admin, "countries/dialectal") == {
        "SA": 87.5,
        "EG": 50,
        "dialectal:mean": 68.75,
        "dialectal:pooled": 62.5,
    }
    assert rates(admin, "countries/gap") == {"EG": 25, "gap:mean": 25}
    assert rates(admin, "groups/by-region") == {"peninsula": 87.5, "nile-valley": 50}
    assert rates(admin, "groups/by-dialect") == {"SA-eastern": 87.5, "SA-hassawi": 100, "SA-qatifi": 75}
    assert rates(admin, "groups/by-domain") == {"social": 25, "sports": 25}
    assert rates(admin, "groups/by-gender") == {"female": 25, "male": 50}
    assert rates(admin, "groups/by-age-group") == {"twenties": 50}
    assert rates(admin, "groups/by-noise") == {"clean": 100 * 17 / 32, "noise": 100}
    assert rates(admin, "groups/length") == {"0": 62.5}


def test_rare_words_are_scored_apart_from_common_ones(context, admin, run_jobs):
    items = [item("a", "يا جماعة"), item("b", "يا ناس"), item("c", "يا ناس")]
    upload(context, publish(context, "1.0", items), "weak", items, ["يا جماعه", "يا ناس طيبين", "يا"])
    run_jobs()
    rows = admin.get(f"{HOME}/groups/word-frequency.json").json()
    assert [(row["name"], row["wer"], row["cer"]) for row in rows] == [
        ("Used once", 200 / 3, 400 / 11),
        ("Used 2 to 9 times", 0, 0),
    ]


def test_a_printed_table_marks_the_best_the_worst_and_few_speakers(target, admin):
    header, _rule, strong, weak, speakers = admin.get(f"{HOME}/countries/dialectal.md").text.splitlines()
    assert "Nile Valley: Egypt" in header
    assert re.match(r"\| strong \(uploaded\) \| 62\.5 ±[\d.]+\\\* / ", strong)
    assert re.search(r"87\.5 ±[\d.]+† / ", weak)
    assert speakers == "| Speakers | 2 (few) | 3 (few) | 5 | 5 |"


def test_pairing_finds_a_difference_that_overlapping_intervals_hide(target, admin):
    mean, pooled, *countries = admin.get(f"{HOME}/comparison/comparison.json").json()
    assert (mean["wer"], pooled["wer"], pooled["speakers"]) == (-25, -25, 5)
    assert pooled["wer_p"] < 0.001
    assert [each["group"] for each in countries] == ["Saudi Arabia", "Egypt"]
    assert "strong (uploaded) is better" in admin.get(f"{HOME}/comparison").text


def test_errors_are_analysed_by_dialect_with_their_audio(context, target, admin):
    chosen = {"model": "weak (uploaded)", "dialect": "EG"}
    letters = admin.get(f"{HOME}/errors/letters.json", params=chosen).json()
    assert letters == [{"said": "ص", "written": "س", "times": 5}]
    page = admin.get(f"{HOME}/errors", params=chosen | {"dialect": "SA-hassawi"}).text
    (audio,) = re.findall(r'<audio [^>]*src="([^"]+)"', page)
    assert admin.get(audio).content == context.storage.get(ITEMS[5]["audio_key"])


def test_the_trend_follows_a_model_across_releases(context, target, admin, run_jobs):
    upload(context, publish(context, "1.1", ITEMS[:1]), "weak", ITEMS[:1], [SAID])
    with context.transaction() as session:
        session.execute(update(Release).filter_by(version="1.1").values(revision=2))
    run_jobs()
    rows = admin.get(f"{HOME}/trend/trend.json").json()
    assert [(row["name"], row["release_revision"], row["wer"]) for row in rows if row["model"] == "weak"] == [
        ("1.0", 0, 68.75),
        ("1.1 (revision 2)", 2, 0),
    ]


@pytest.mark.parametrize("language", ["ar", "en"])
def test_every_page_opens_and_every_download_on_it(target, admin, language):
    pages = set(re.findall(rf'href="({HOME}[a-z/]*)"', admin.get(HOME).text))
    assert len(pages) == 7
    for page in pages:
        answer = admin.get(page, params={"lang": language})
        assert answer.status_code == 200, page
        for link in re.findall(r'download href="([^"]+(?:csv|tex|svg)[^"]*)"', answer.text):
            assert admin.get(link).status_code == 200, link
        assert admin.get(page, params={"split": "dev"}).status_code == 200


def test_the_cli_writes_every_report(target, karawan, tmp_path):
    karawan("evaluation", "report", "out", "--release", "1.0")
    written = {path.name for path in (tmp_path / "out").iterdir()}
    assert {"ranking.csv", "dialectal.tex", "gap.svg", "comparison.md", "worst.json", "trend.svg"} <= written


def test_downloaded_hypotheses_score_to_the_same_figure(target, admin, karawan, tmp_path):
    link = re.findall(r'href="([^"]+hypotheses.jsonl)"', admin.get(HOME).text)[1]
    lines = [json.loads(line) for line in admin.get(link).text.splitlines()]
    (tmp_path / "weak.jsonl").write_text(jsonl(line for line in lines if line["subset"] == "dialectal"))
    scores = json.loads(karawan("score", "weak.jsonl", "--json").stdout)
    pooled = admin.get(f"{HOME}/countries/dialectal.json").json()[-1]
    assert (scores["wer"], scores["wer_margin"]) == (62.5, pytest.approx(pooled["wer_margin"]))


def test_an_upload_may_name_files_and_counts_what_it_lacks_as_empty(target, admin, run_jobs):
    lines = [
        {"audio_filepath": f"C:\\data\\{each['recording_id']}.wav", "pred_text": SAID} for each in ITEMS[1:]
    ]
    content = jsonl([*lines, {"id": "another", "pred_text": ""}]).encode("utf-16")
    page = admin.post(f"{HOME}/uploads", data={"model": "<b>mine</b>"}, files={"file": content}).text
    assert "count as empty: 1. Lines about other audio: 1." in page
    run_jobs()
    assert rates(admin, "countries/dialectal", "<b>mine</b>")["EG"] == 25
    assert "<b>mine" not in admin.get(HOME).text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "The file is empty."),
        ("id,pred_text", "Line 1 is not a JSON object."),
        ('\n{"id": "x", "text": "y"}', "Line 2 has no pred_text."),
        ('{"id": "x", "pred_text": "y"}', "No line names one of these recordings"),
        (
            jsonl({"sha256": ITEMS[0]["sha256"], "pred_text": text} for text in "ab"),
            "Line 2 gives a second text",
        ),
    ],
)
def test_a_bad_upload_names_its_fault_and_changes_nothing(target, admin, content, message):
    answer = admin.post(f"{HOME}/uploads", data={"model": "weak"}, files={"file": content.encode()})
    assert (answer.status_code, message in answer.text) == (422, True)
    assert rates(admin, "countries/dialectal")["EG"] == 50


def test_a_withdrawn_voice_is_forgotten_and_published_scores_stay(context, target, admin, session):
    gone = [each["sha256"] for each in ITEMS if each["speaker_id"] == ITEMS[2]["speaker_id"]]
    with context.transaction() as own:
        own.execute(delete(ReleaseItem).where(ReleaseItem.sha256.in_(gone)))
        own.execute(update(Release).values(revision=1))
        erasure.forget(own, gone)
    for table in (Hypothesis, WorstClip):
        left = set(session.scalars(select(table.audio_sha256)))
        assert left == {each["sha256"] for each in ITEMS} - set(gone)
    assert session.scalar(select(func.count(SpeakerScore.speaker.distinct()))) == 4
    assert [(entry.wer, entry.revision) for entry in leaderboard.ranking(session, target.release)][1] == (
        68.75,
        0,
    )
    assert "was scored on revision 0" in admin.get(HOME).text
    assert "weak (uploaded) (revision 0)" in admin.get(f"{HOME}/countries/dialectal.tex").text
    assert admin.get(f"{HOME}/comparison/comparison.json").json()[1]["speakers"] == 4
