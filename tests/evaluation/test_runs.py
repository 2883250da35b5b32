"""Evaluations as jobs, with a real runner and a tiny model."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import delete, select, text

from karawan.core import jobs as outbox
from karawan.core.models import Job, Queue
from karawan.evaluation import catalogue, erasure, hypotheses, jobs, leaderboard, runs
from karawan.evaluation.models import Efficiency, Evaluation, Hypothesis
from karawan.evaluation.transcription import Heard
from karawan.releases.models import ReleaseItem
from karawan.runtime.execution import execute
from tests.support import needs
from tests.support.processes import eventually
from tests.support.speech import item, publish, tiny_models

ITEMS = [item(speaker, "صباح الخير", seed=seed) for speaker in "abcd" for seed in range(4)]
HOME = "/releases/1.0/evaluation"


@pytest.fixture
def model(tmp_path_factory):
    return str(tiny_models(tmp_path_factory.getbasetemp()) / "xlsr")


def request(context, target, model):
    with context.transaction() as session:
        return runs.request(session, None, target, model)


def test_a_new_release_transcribes_only_new_audio(context, session, model, run_jobs, client, make):
    request(context, publish(context, "1.0", ITEMS), model)
    run_jobs()
    newcomer = item("e", "مساء النور")
    second = publish(context, "1.1", [*ITEMS, newcomer])
    for each in ITEMS:
        context.storage.delete(each["audio_key"])
    request(context, second, model)
    run_jobs()
    (entry,) = leaderboard.ranking(session, second.release)
    assert (entry.headline.clips, entry.evaluation.failed_clips) == (17, 0)
    assert "CPU" in entry.evaluation.devices[0] or "NVIDIA" in entry.evaluation.devices[0]

    # Five clips warmed it up, three were timed alone, and the other eight and the newcomer's ran in batches.
    cost = session.scalars(select(Efficiency)).one()
    assert (cost.single_clips, cost.single_audio_s, cost.batched_audio_s) == (3, 3, 9)
    admin = client(make.user("admin"))
    (row,) = admin.get("/releases/1.1/evaluation/efficiency/efficiency.json").json()
    assert row["real_time_factor"] == cost.single_wall_s / 3
    assert admin.get("/releases/1.1/evaluation/efficiency").text.count("<svg") == 2


def test_shares_go_to_any_worker_and_a_failed_recording_counts_as_empty(
    context, session, model, run_jobs, monkeypatch, client, make
):
    monkeypatch.setattr(jobs, "CLIPS_PER_SHARE", 8)
    target = publish(context, "1.0", ITEMS)
    context.storage.put(ITEMS[0]["audio_key"], b"not audio")
    context.storage.delete(ITEMS[1]["audio_key"])
    root = request(context, target, model).job_id
    execute(context, root)
    _first, last = session.scalars(select(Job).filter_by(parent_id=root, queue=Queue.GPU).order_by(Job.id))
    execute(context, last.id)
    admin = client(make.user("admin"))
    assert f"{last.total} of 16" in admin.get(HOME).text
    assert leaderboard.ranking(session, target.release) == []
    run_jobs()
    assert "because they have no transcript: 2." in admin.get(HOME).text
    assert leaderboard.ranking(session, target.release)[0].headline.clips == 16


def test_a_failed_evaluation_is_retried_from_the_page_or_the_cli(
    context, karawan, model, tmp_path, client, make, run_jobs
):
    publish(context, "1.0", ITEMS[:3])
    late = tmp_path / "late"
    assert (
        "no file or folder"
        in karawan("evaluation", "run", "--release", "1.0", "--model", late, ok=False).stderr
    )
    admin = client(make.user("admin"))
    assert "no file or folder" in admin.get(HOME).text
    assert "Waiting its turn" in admin.post(f"{HOME}/runs/1/retry").text
    run_jobs()
    late.symlink_to(model)
    karawan("evaluation", "retry", "--release", "1.0")
    assert json.loads(karawan("leaderboard", "--release", "1.0", "--json").stdout)[0]["clips"] == 3
    assert "No model has been evaluated" in admin.post(f"{HOME}/runs/1/remove").text


def test_a_run_in_which_every_recording_fails_publishes_nothing(context, session, model, run_jobs):
    target = publish(context, "1.0", ITEMS[:1])
    context.storage.delete(ITEMS[0]["audio_key"])
    evaluation = request(context, target, model)
    run_jobs()
    assert "The audio file is missing" in session.get(Job, evaluation.job_id).error
    assert leaderboard.ranking(session, target.release) == []


def queued_baselines(context, target, models=()):
    with context.transaction() as session:
        job = outbox.enqueue(
            session, "evaluation.baselines", release_id=target.release.id, models=list(models)
        )
    execute(context, job.id)
    with context.transaction() as session:
        query = select(Evaluation.model, Evaluation.split).filter_by(release_id=target.release.id)
        return sorted(map(tuple, session.execute(query)))


def test_a_release_runs_the_models_named_or_else_those_that_admins_chose(context, client, make):
    items = [ITEMS[0], item("z", "نعم", split="dev")]
    form = {
        "model": ["openai/whisper-tiny"],
        "others": " https://huggingface.co/a/b \r\n\r\n",
        "on_dev": "true",
    }
    assert "a/b</textarea>" in client(make.user("admin")).post("/models", data=form).text
    assert queued_baselines(context, publish(context, "1", items)) == [
        (model, split) for model in ("a/b", "openai/whisper-tiny") for split in ("dev", "test")
    ]
    assert queued_baselines(context, publish(context, "2", items), ["c/d"]) == [("c/d", "test")]


@pytest.mark.parametrize(
    ("device", "expected"), [("cpu", "whisper-small"), ("cuda", "whisper-large-v3-turbo")]
)
def test_the_default_baseline_suits_the_device(context, monkeypatch, device, expected):
    monkeypatch.setenv("KARAWAN_MODEL_DEVICE", device)
    assert queued_baselines(context, publish(context, "1", ITEMS[:1])) == [(f"openai/{expected}", "test")]


def test_the_runner_finds_the_device(context):
    needs.runner_python()
    ((model, _split),) = queued_baselines(context, publish(context, "1", ITEMS[:1]))
    assert model in catalogue.DEFAULT_BASELINES.values()


def test_a_run_in_flight_writes_nothing_of_a_voice_that_is_being_withdrawn(context, session):
    target, heard = publish(context, "1.0", ITEMS[:2]), {each["sha256"]: Heard("نعم") for each in ITEMS[:2]}
    identity = {"revision": "1", "engine": "test", "precision": "", "decoding": {}}

    def write():
        with context.transaction() as own:
            hypotheses.store(own, hypotheses.recognizer(own, "m", identity, None).id, target, heard, None)

    waiting = text(
        "SELECT count(*) FROM pg_locks JOIN pg_database ON oid = database"
        " WHERE NOT granted AND datname = current_database()"
    )
    with ThreadPoolExecutor() as pool:
        with context.transaction() as withdrawal:
            erasure.forget(withdrawal, [ITEMS[0]["sha256"]])
            writing = pool.submit(write)
            eventually(lambda: withdrawal.scalar(waiting))
            withdrawal.execute(delete(ReleaseItem).filter_by(sha256=ITEMS[0]["sha256"]))
        writing.result()
    assert session.scalars(select(Hypothesis.audio_sha256)).all() == [ITEMS[1]["sha256"]]


def test_a_name_may_carry_a_revision_and_options():
    model = catalogue.parse("Facebook/Seamless-M4T-v2-large@abc1?language=arz")
    assert model.name == "facebook/seamless-m4t-v2-large@abc1?language=arz"
    assert (model.family, model.revision, model.language) == ("seamless", "abc1", "arz")
    assert catalogue.parse("/models/my model.nemo?lm=/models/4.arpa").lm == "/models/4.arpa"


def test_a_model_that_runs_its_own_code_is_refused_at_once_without_a_commit(client, make, karawan):
    model, admin = "asafaya/hubert-large-arabic-transcribe", client(make.user("admin"))
    assert f"{model}@COMMIT" in admin.post("/models", data={"others": model}).text
    assert f"{model}@COMMIT" in karawan("release", "create", "1", "--model", model, ok=False).stderr
    assert admin.post("/models", data={"others": f"{model}@{'0' * 40}"}).status_code == 200
