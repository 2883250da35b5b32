"""One campaign, moved from the embedded set-up to the scaled-out one, and then made to suffer."""

import json
import os
import signal
from contextlib import contextmanager

import httpx2
import pytest
from sqlalchemy import func, select

from karawan.core.models import Job, JobState
from karawan.recordings.models import Recording
from karawan.releases import versions
from tests.support import needs
from tests.support.cluster import cluster
from tests.support.factory import Factory, write_corpus
from tests.support.processes import Command, environment, eventually
from tests.support.traffic import Traffic

TERMS = ["--dialect", "JO", "--licence", "CC0-1.0", "--verified"]
WORKERS = ["audio-worker", "default-worker", "cpu-evaluator", "gpu-evaluator"]
EVERYTHING = ["postgres", "redis", "web-1", *WORKERS]


@pytest.fixture(scope="module")
def site():
    with cluster() as site:
        embedded = Command(environment(data_dir=site.folder / "embedded"), cwd=site.folder)
        embedded("corpus", "import", write_corpus(site.folder / "first", "aabc"), *TERMS)
        embedded("release", "create", "1.0", "--no-evaluation")
        embedded("release", "export", "1.0", "before")
        embedded("backup", "campaign.tar")
        site.karawan("restore", "campaign.tar", "--no-removals")
        site.start_karawan()
        site.make = Factory(site.open())
        for _ in range(300):
            site.make.prompt()
        site.traffic = Traffic(site.make, site.urls, volunteers=4, reviewers=2, pauses=(1, 0.5))
        yield site


@contextmanager
def under_load(site):
    with site.traffic.flowing():
        site.traffic.wait_for_more(1)
        yield
        site.traffic.wait_for_more()
    site.traffic.check()


def ask(site, query):
    with site.make.context.transaction() as session:
        return session.scalar(query)


def jobs(site, kind, *states):
    return ask(site, select(func.count()).where(Job.kind.startswith(kind), Job.state.in_(states)))


def test_a_release_made_before_the_move_exports_the_same_bytes_after_it(site):
    site.karawan("release", "export", "1.0", "after")
    assert (site.folder / "after/SHA256SUMS").read_bytes() == (site.folder / "before/SHA256SUMS").read_bytes()


def test_everything_is_killed_during_an_evaluation(site):
    """It comes before the traffic has made the test split long."""
    needs.runner_python()
    with site.make.context.transaction() as session:
        versions.create(session, None, "1.1", models=["openai/whisper-tiny"])
    with site.traffic.flowing():
        eventually(lambda: jobs(site, "evaluation.evaluate", JobState.RUNNING))
        site.crash(*EVERYTHING)
        site.traffic.wait_for_more()
    site.traffic.check()
    eventually(lambda: not jobs(site, "evaluation.", JobState.QUEUED, JobState.RUNNING), 300)
    (entry,) = json.loads(site.karawan("leaderboard", "--release", "1.1", "--json").stdout)
    assert entry["model"] == "openai/whisper-tiny"


@pytest.mark.parametrize("victim", ["web-1", "audio-worker", "redis", "postgres"])
def test_a_process_is_killed_under_load(site, victim):
    with under_load(site):
        site.crash(victim)


def test_the_storage_goes_down(site):
    with under_load(site):
        refused = site.traffic.refusals[503]
        site.processes["seaweed"].kill()
        eventually(lambda: site.traffic.refusals[503] > refused)
        assert httpx2.get(f"{site.urls[0]}/readyz", timeout=60).status_code == 503
        site.processes["seaweed"].start()


def test_everything_is_killed_during_an_import(site):
    arguments = ["corpus", "import", write_corpus(site.folder / "second", map(str, range(60)), 100), *TERMS]
    imported = select(func.count()).where(Recording.corpus_id.is_not(None))
    before = ask(site, imported)
    with under_load(site):
        command = site.karawan.start(*arguments)
        eventually(lambda: ask(site, imported) > before)
        command.kill()
        command.communicate()
        site.crash(*EVERYTHING)
        assert ask(site, imported) < before + 60
        site.karawan(*arguments)
    assert ask(site, imported) == before + 60


def test_everything_is_killed_during_a_release(site):
    storage = site.processes["seaweed"].process.pid
    with under_load(site):
        os.kill(storage, signal.SIGSTOP)  # This holds the build at its first file.
        with site.make.context.transaction() as session:
            versions.create(session, None, "2.0", evaluate=False)
        eventually(lambda: jobs(site, "releases.build", JobState.RUNNING))
        for name in WORKERS:
            site.processes[name].kill()
        os.kill(storage, signal.SIGCONT)
        site.karawan("release", "export", "2.0", "half-made", ok=False)
        site.crash(*EVERYTHING)
        eventually(lambda: not jobs(site, "releases.build", JobState.QUEUED, JobState.RUNNING))
    site.karawan("release", "export", "2.0", "second-release")
    site.karawan("release", "verify", "second-release")


def test_afterwards_the_doctor_finds_no_problem_and_the_logs_name_nobody(site):
    with under_load(site):
        findings = json.loads(site.karawan("doctor", "--json").stdout)
    assert {"ok"} == {each["level"] for each in findings if each["subject"] == "workers"}
    entries = [line for line in site.processes["web-2"].log.read_text().splitlines() if line.startswith("{")]
    assert "/api/takes/{upload_id}" in {json.loads(line).get("route") for line in entries}
    logs = "".join(process.log.read_text() for process in site.processes.values())
    for private in [
        *site.traffic.speakers.values(),
        *site.traffic.reviewers.values(),
        "volunteer-",
        "reviewer-",
    ]:
        assert private not in logs
