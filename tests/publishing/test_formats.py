import csv
import json
import os
import subprocess
from pathlib import Path

import pytest
from sqlalchemy import update

from karawan.accounts.models import AgeGroup, Gender
from karawan.corpora import reading
from karawan.publishing.formats import FORMATS
from karawan.recordings.models import Recording
from tests.releases.helpers import cut, export, items, judge, lines
from tests.support import needs

TEXTS = ['"قال لي', "عمود\tوآخر", "سطر\nوآخر\r\nوثالث", "it's \\ 100% {x}\u2028نهاية\"", "123"]


@pytest.fixture
def exports(context, make, tmp_path):
    for text in TEXTS:
        speaker = make.speaker(gender=Gender.FEMALE, age_group=AgeGroup.FORTIES)
        for recording in (make.recording(speaker, accepted=True, seconds=0.31) for _ in range(2)):
            with context.transaction() as session:
                session.execute(update(Recording).filter_by(id=recording.id).values(transcript=text))
    lone = make.speaker("SD")
    make.recording(lone, accepted=True, variety="msa")
    judge(make, make.recording(lone), "unclear.noise")
    cut(context, train_share=0.2)
    return {name: export(context, tmp_path / "exports" / name, name) for name in FORMATS}


def test_the_real_loaders_read_every_recording_and_each_readme_example_runs(context, exports, tmp_path):
    python = needs.runner_python()
    probe = (
        "import importlib.util as u; exit(not all(map(u.find_spec, ['datasets', 'lhotse', 'mlcroissant'])))"
    )
    needs.require(
        subprocess.run([python, "-c", probe]).returncode == 0,
        "the model environment lacks datasets, lhotse or mlcroissant",
    )
    result = subprocess.run(
        [python, Path(__file__).with_name("loaders.py"), tmp_path / "exports"],
        env=os.environ | {"HF_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    seen = json.loads(result.stdout.splitlines()[-1])
    expected = sorted(
        [str(key), f"{item.subset}_{item.split}", item.text, item.sample_count]
        for key, item in items(context).items()
    )
    assert len({part for _id, part, *_ in expected}) == 5
    assert seen.pop("kaldi") == [[key, part, " ".join(text.split()), n] for key, part, text, n in expected]
    assert seen == dict.fromkeys(FORMATS.keys() - {"kaldi"}, expected)


def test_nemo_kaldi_and_common_voice_keep_their_tools_rules(exports):
    nemo = [json.loads(line) for path in exports["nemo"].glob("*_*.json") for line in path.open("rb")]
    assert sorted(nemo, key=str) == sorted(lines(exports["nemo"]), key=str)

    for path in exports["kaldi"].glob("data/*/*"):
        rows = path.read_bytes().splitlines()
        assert rows == sorted(rows)
    assert {path.parent.name for path in exports["kaldi"].glob("data/*/spk2gender")} == {
        f"dialectal_{split}" for split in ("train", "dev", "test")
    }

    folder = exports["common-voice"]
    with (folder / "validated.tsv").open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert {row["sentence"] for row in rows} > {" ".join(text.split()) for text in TEXTS}
    assert {(row["age"], row["gender"]) for row in rows} == {("fourties", "female_feminine"), ("", "")}
    assert all((folder / "clips" / row["path"]).is_file() for row in rows)
    assert len(rows) == len(reading.read(folder).clips) == 11
