"""The commands that need no database, and outside test sets."""

import io
import json
import shutil
import signal
import zipfile
from pathlib import Path
from unittest.mock import Mock

import pytest
from sqlalchemy import select

from karawan.core.jobs import Run
from karawan.core.models import Job
from karawan.evaluation.jobs import unpack
from tests.support.factory import wav
from tests.support.processes import Command, environment, eventually
from tests.support.speech import Babble, jsonl, tiny_models


@pytest.fixture
def alone(tmp_path):
    """The command line, with a database that does not exist."""
    return Command(
        environment(data_dir=tmp_path / "data", database_url="postgresql:///none?host=/none"), cwd=tmp_path
    )


@pytest.fixture
def tiny(tmp_path_factory):
    return tiny_models(tmp_path_factory.getbasetemp())


def manifest(folder, name, lines):
    """Write a manifest, with a second of audio for each line that names none."""
    for number, line in enumerate(lines):
        if "audio_filepath" not in line:
            line["audio_filepath"] = f"{{data_folder}}/{name}-{number}.flac"
            (folder / f"{name}-{number}.flac").write_bytes(Babble(1, [number, *name.encode()]).flac())
    (folder / f"{name}.json").write_text(jsonl(lines))
    return f"{name}.json"


def test_normalize_keeps_one_line_for_each(alone):
    assert (
        alone("normalize", "--normalizer", "leaderboard", stdin="و و ذهب\r\n\n؟\nنعم،لا.").stdout
        == "وو ذهب\n\n\nنعملا\n"
    )


def test_score_counts_insertions_against_an_empty_reference(alone, tmp_path):
    lines = [{"text": "مسؤول كبير", "pred_text": "مسوول كبير."}, {"Text": "", "Pred_Text": "لا"}]
    (tmp_path / "in.json").write_text("\n" + jsonl(lines), encoding="cp1256", newline="\r\n")
    scores = json.loads(alone("score", "in.json", "--json").stdout)
    assert (scores["wer"], scores["cer"], scores["clips"], scores["wer_margin"]) == (100, 30, 2, None)
    assert json.loads(alone("score", "in.json", "--normalizer", "leaderboard", "--json").stdout)["wer"] == 50
    (tmp_path / "in.json").write_text(jsonl([lines[0], {"text": "نعم"}]))
    assert "Line 2 has no pred_text" in alone("score", "in.json", ok=False).stderr


def test_evaluate_keeps_each_line_and_names_what_failed(alone, tiny, tmp_path):
    (tmp_path / "long.flac").write_bytes(Babble(3).flac())
    (tmp_path / "start.flac").write_bytes(Babble(1).flac())
    lines = [
        {"audio_filepath": "start.flac", "text": "نعم", "mine": [1]},
        {"audio_filepath": "absent.wav", "text": "لا"},
        {"audio_filepath": "long.flac", "offset": 0, "duration": 1, "text": "نعم"},
    ]
    result = alone(
        "evaluate", manifest(tmp_path, "in", lines), "--model", tiny / "xlsr", "--output", "new/out.json"
    )
    start, absent, cut = map(json.loads, (tmp_path / "new" / "out.json").read_text().splitlines())
    assert start == lines[0] | {"pred_text": cut["pred_text"]}
    assert start["pred_text"]
    assert (absent["pred_text"], absent["pred_error"]) == ("", "The audio file is missing.")
    assert "absent.wav" in result.stderr
    summary = json.loads(result.stdout)
    assert (summary["clips"], summary["failed_clips"], summary["decoding"]["search"]) == (3, 1, "greedy")
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["out.json"]


def test_evaluate_goes_on_where_it_was_killed(alone, tiny, tmp_path):
    lines = [{"text": "نعم", "duration": 1} for _ in range(100)]
    command = [
        "evaluate",
        manifest(tmp_path, "in", lines),
        "--model",
        tiny / "omni_llm",
        "--output",
        "out.json",
    ]
    journal, process = tmp_path / "out.json.partial", alone.start(*command)
    eventually(lambda: journal.exists() and journal.read_text().endswith("}}"), seconds=300)
    process.send_signal(signal.SIGKILL)
    process.communicate()
    kept = json.loads(journal.read_text().splitlines()[1])
    journal.write_text(json.dumps({key: {"text": "محفوظ"} for key in kept}) + '\n{"cut sho')
    alone(*command)
    texts = [json.loads(line)["pred_text"] for line in (tmp_path / "out.json").read_text().splitlines()]
    assert (len(texts), texts.count("محفوظ")) == (100, len(kept))


def test_outside_sets_are_ranked_by_their_mean_and_broken_down_by_any_field(
    karawan, context, client, make, tmp_path, tiny
):
    said = "صباح الخير"
    sets = {
        "sada": [
            {"text": said, "speaker": 1, "Environment": "clean", "pred_text": said},
            {"text": said, "speaker": 2, "Environment": "clean", "pred_text": said},
            {"text": said, "speaker": 2, "Environment": "music", "pred_text": "صباح"},
            {"text": said, "speaker": 3, "Environment": "music", "pred_text": "صباح"},
        ],
        "masc": [{"text": said, "pred_text": ""}],
    }
    for name, lines in sets.items():
        karawan("test-sets", "add", name, manifest(tmp_path, name, lines))
        karawan("evaluation", "upload", f"{name}.json", "--test-set", name, "--model", "mine")
    for audio in tmp_path.glob("*.flac"):
        audio.unlink()
    admin = client(make.user("admin"))
    admin.post("/test-sets/sada/evaluation/runs", data={"model": str(tiny / "xlsr")})
    karawan("evaluation", "retry", "--test-set", "sada")

    mine, partial = json.loads(
        karawan("leaderboard", "--test-set", "sada", "--test-set", "masc", "--json").stdout
    )
    assert (mine["wer"], partial["wer"]) == ((25 + 100) / 2, None)
    assert partial["test_sets"]["sada"]["failed_clips"] == 0
    assert mine["test_sets"]["sada"]["normalizer"] == "leaderboard"
    assert admin.get("/test-sets/leaderboard.json", params={"set": "sada"}).json()[0]["wer"] == 25
    rows = admin.get("/test-sets/sada/evaluation/groups/by-environment.json").json()
    assert {row["group"]: row["wer"] for row in rows if row["model"] == "mine"} == {"clean": 0, "music": 50}
    for page in [
        "",
        "/sada/evaluation",
        *(f"/sada/evaluation/{each}" for each in ("groups", "comparison", "errors")),
    ]:
        assert admin.get(f"/test-sets{page}").status_code == 200
    compared = admin.get("/test-sets/sada/evaluation/comparison/comparison.json").json()
    assert [row["group"] for row in compared] == ["Pooled"]

    karawan("test-sets", "remove", "sada")
    assert len(list(context.storage.keys_under("test-sets"))) == 1


def test_a_set_with_an_unreadable_file_is_not_added(karawan, context, tmp_path):
    lines = [{"text": "نعم"}, {"text": "لا", "audio_filepath": "absent.wav"}]
    assert (
        "absent.wav" in karawan("test-sets", "add", "sada", manifest(tmp_path, "in", lines), ok=False).stderr
    )
    assert karawan("test-sets", "list", "--json").stdout == "[]\n"
    assert list(context.storage.keys_under("test-sets")) == []


def send_set(admin, folder, lines):
    (folder / "set").mkdir(exist_ok=True)
    (folder / "set" / "show.flac").write_bytes(Babble(2).flac())
    (folder / "set" / "test.jsonl").write_text(jsonl(lines))
    with Path(shutil.make_archive(folder / "bundle", "zip", folder, "set")).open("rb") as bundle:
        return admin.post("/test-sets", data={"name": "mgb"}, files={"file": bundle})


def test_a_set_of_segments_comes_through_the_page_and_takes_its_own_manifest_back(
    context, client, make, run_jobs, tmp_path
):
    admin = client(make.user("admin"))
    assert "not a ZIP file" in admin.post("/test-sets", data={"name": "mgb"}, files={"file": b"no"}).text
    (tmp_path / "other.flac").write_bytes(Babble(1).flac())
    send_set(admin, tmp_path, [{"audio_filepath": str(tmp_path / "other.flac"), "text": "لا"}])
    run_jobs()
    assert "Line 1 names audio outside the ZIP file" in admin.get("/test-sets").text
    assert list(context.storage.keys_under("")) == []

    lines = [
        {"audio_filepath": "show.flac", "offset": offset, "duration": 1, "text": "نعم", "pred_text": heard}
        for offset, heard in enumerate(["نعم", "لا"])
    ]
    assert "Waiting its turn" in send_set(admin, tmp_path, lines).text
    run_jobs()
    assert len(list(context.storage.keys_under(""))) == 2
    admin.post(
        "/test-sets/mgb/evaluation/uploads", data={"model": "mine"}, files={"file": jsonl(lines).encode()}
    )
    run_jobs()
    assert admin.get("/test-sets/leaderboard.json").json()[0]["wer"] == 50


def test_an_unpacking_that_is_tried_again_leaves_one_copy(client, make, context, session, monkeypatch):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as bundle:
        bundle.writestr("m.jsonl", json.dumps({"audio_filepath": "صوت.wav", "text": "صباح الخير"}))
        bundle.writestr("NAMEOF.wav", wav(0.3))
    # As macOS writes a name: in UTF-8, without the flag that says so.
    content = file.getvalue().replace(b"NAMEOF", "صوت".encode())
    client(make.user("admin")).post("/test-sets", data={"name": "mine"}, files={"file": ("a.zip", content)})
    job = session.scalars(select(Job)).one()
    run, key = Run(context, job.id), job.arguments["key"]

    with monkeypatch.context() as patch, pytest.raises(OSError, match="full"):  # noqa: PT012
        patch.setattr(Run, "report", Mock(side_effect=OSError("The disk is full")))
        unpack(run, **job.arguments)
    assert list(context.storage.keys_under("")) == [key]
    for _ in range(2):
        context.storage.put(key, content)
        unpack(run, **job.arguments)
    assert len(list(context.storage.keys_under(""))) == 1
