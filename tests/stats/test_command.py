import csv
import json

import pytest

from karawan.stats.options import StatsOptions
from tests.support import needs

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

FOOD = ["أحب {}", "طبخت أمي {} على الغداء", "أكلنا {} في المطعم"], ["الأرز", "السمك", "الدجاج", "العدس"]
MORE_FOOD = ["نتعشى {} الليلة", "طعم {} لذيذ", "اشتريت {} للفطور"], ["الخبز", "الجبن", "البيض", "اللحم"]
FOOTBALL = (
    ["فاز {} بالمباراة", "سجل {} هدفين", "خسر {} نهائي الكأس"],
    ["الفريق", "النادي", "المنتخب", "اللاعب"],
)


def record(make, dialect, topic):
    speaker, (frames, nouns) = make.speaker(dialect), topic
    for frame in frames:
        for noun in nouns:
            make.recording(speaker, accepted=True, seconds=0.5, text=frame.format(noun))


def use_model(context, name):
    with context.transaction() as session:
        StatsOptions(embedding_model=name).save(session)


def test_the_json_is_always_current(karawan, make):
    empty = json.loads(karawan("stats", "--json").stdout)
    assert empty == {"recordings": 0, "speakers": 0, "hours": 0, "countries": {}, "tables": {}}
    speaker = make.speaker()
    make.recording(speaker, seconds=1.5, accepted=True)
    make.recording(speaker, seconds=2)
    found = json.loads(karawan("stats", "--json").stdout)
    assert (found["recordings"], found["speakers"], found["hours"]) == (2, 1, 3.5 / 3600)
    assert found["tables"]["dialectal-speech"][0]["Mean (s)"] == 1.75
    printed = karawan("stats", "--accepted", "--table", "dialectal-speech").stdout
    assert "| Egypt |  | 1 | 1 | 0.00 | 1.50 | 1.50 | 1.50 | 5.00 | 3.33 |" in printed


def test_a_model_that_cannot_run_costs_only_its_own_figure(karawan, make, publish, tmp_path):
    record(make, "EG", FOOD)
    record(make, "SY", FOOTBALL)
    publish()
    arguments = ["--release", "1.0", "--output", "paper", "--language", "ar"]
    done = karawan("stats", *arguments, ok=False, runner_python=tmp_path / "absent")
    assert "could not start" in done.stderr
    written = {path.name for path in (tmp_path / "paper").iterdir()}
    for name in ("dialectal-speech", "gender", "age", "domains", "lexical-diversity", "lexical-similarity"):
        assert {f"{name}.csv", f"{name}.tex", f"{name}.svg"} <= written
    assert "semantic-similarity.csv" not in written
    assert "| مصر |" in (tmp_path / "paper/README.md").read_text()


def test_a_real_model_finds_countries_that_speak_of_one_thing_alike(context, karawan, make, tables, tmp_path):
    needs.runner_python()
    use_model(context, MODEL)
    for dialect, topic in [("EG", FOOD), ("MA", MORE_FOOD), ("SY", FOOTBALL)]:
        record(make, dialect, topic)
    karawan("stats", "--output", "paper")
    with (tmp_path / "paper/semantic-similarity.csv").open(encoding="utf-8-sig") as file:
        egypt = next(row for row in csv.DictReader(file) if row["Country"] == "Egypt")
    assert float(egypt["Egypt"]) == pytest.approx(1)
    assert float(egypt["Morocco"]) > float(egypt["Syria"]) + 0.3

    use_model(context, "another/model")
    (name,) = (name for name in tables() if name.startswith("semantic"))
    assert name.startswith("semantic-similarity-20")
