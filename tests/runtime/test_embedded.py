"""`karawan serve` with nothing set up beforehand."""

import os
import pwd
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import pytest
from sqlalchemy import select

from karawan.recordings.models import Recording, Status
from tests.support import studio
from tests.support.factory import wav
from tests.support.processes import Command, Server, environment, eventually


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "a campaign's ملفات" / ("long" * 30)


@pytest.fixture
def karawan(folder):
    return Command(environment(data_dir=folder))


def pid_file(folder):
    return folder / "postgres" / "cluster" / "postmaster.pid"


def worker_of(server, other_than=None):
    """Wait for the process that runs the server's jobs, and return its id."""

    def find():
        for listing in Path(f"/proc/{server.process.pid}/task").glob("*/children"):
            for child in map(int, listing.read_text().split()):
                if child != other_than and "worker_process" in Path(f"/proc/{child}/cmdline").read_text():
                    return child
        return None

    return eventually(find)


def test_the_first_admin_gets_a_link_that_works_once(karawan, folder):
    with Server(karawan) as server:
        assert server.url.startswith("http://127.0.0.1:")
        link = server.links["admin"]
        assert httpx2.get(link, timeout=60).status_code == 200
        with httpx2.Client(follow_redirects=True, timeout=60) as browser:
            browser.post(link)
            assert browser.get(f"{server.url}/releases").url.path == "/releases"
        assert httpx2.post(link).status_code == 404

        refusal = karawan("serve", "--port", server.port, ok=False)
        assert "Cannot listen" in refusal.stderr
    assert not pid_file(folder).exists()
    with Server(karawan) as again:
        assert again.links == {}


def test_it_comes_back_after_kill_9(karawan, folder):
    with Server(karawan) as server:
        token = karawan(
            "users", "create", "lead", "--role", "lead", "--dialect", "EG", "--token"
        ).stdout.strip()

        def answers():
            headers = {"authorization": f"Bearer {token}"}
            return (
                httpx2.post(f"{server.url}/api/reviews/claim", headers=headers, timeout=60).status_code == 200
            )

        def kill_postgres():
            os.kill(int(pid_file(folder).read_text().split()[0]), signal.SIGKILL)

        os.kill(worker_of(server), signal.SIGKILL)
        server.kill()
        assert pid_file(folder).exists(), "nothing was left to stop PostgreSQL"
        server.start()
        assert answers()
        kill_postgres()
        eventually(answers)
        eventually(lambda: httpx2.get(f"{server.url}/readyz", timeout=60).status_code == 200)
        kill_postgres()
        server.kill()
        server.start()
        assert answers()
    assert not pid_file(folder).exists()


def test_the_site_outlives_its_worker_and_no_worker_outlives_the_site(context, make, session):
    server = Server(Command(os.environ | context.settings.as_variables())).start()
    killed = worker_of(server)
    os.kill(killed, signal.SIGKILL)
    make.prompt()
    headers = {"authorization": f"Bearer {make.token(make.speaker().user)}"}
    with httpx2.Client(base_url=server.url, headers=headers, timeout=60) as volunteer:
        studio.upload(volunteer, studio.offers(volunteer)[0], wav()).raise_for_status()
    eventually(lambda: session.scalar(select(Recording.status)) is Status.PENDING)

    successor = Path(f"/proc/{worker_of(server, other_than=killed)}/cwd")
    server.kill()
    eventually(lambda: not successor.exists())


def test_commands_that_start_at_once_share_one_server_and_one_migration(karawan, folder):
    with ThreadPoolExecutor() as pool:
        results = pool.map(lambda name: karawan("users", "create", name, "--role", "admin", "--token"), "abc")
        assert len({result.stdout for result in results}) == 3
    assert not pid_file(folder).exists()


def test_the_demo_is_a_campaign_apart(karawan):
    with Server(karawan, "--demo") as server, httpx2.Client(follow_redirects=True, timeout=60) as browser:
        assert list(server.links) == ["volunteer-1", "volunteer-2", "lead", "admin"]
        browser.post(server.links["lead"])
        assert browser.get(f"{server.url}/prompts").url.path == "/prompts"
    assert "no user" in karawan("users", "link", "lead", ok=False).stderr


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can act as another user")
def test_no_other_user_reaches_the_database(karawan, folder):
    with Server(karawan):
        facts = pid_file(folder).read_text().splitlines()
        assert facts[5] == "", "it listens on a TCP address"
        owner = re.search(r"Uid:\s+(\d+)", Path(f"/proc/{facts[0]}/status").read_text())[1]
        assert int(owner) not in {account.pw_uid for account in pwd.getpwall()}
        look = [shutil.which("test"), "-S", f"{facts[4]}/.s.PGSQL.5432"]
        assert subprocess.run(look).returncode == 0
        assert subprocess.run(look, user="nobody").returncode == 1
