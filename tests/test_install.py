"""Karawan, installed away from its checkout."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx2
import pytest
from uv import find_uv_bin

from tests.support import needs
from tests.support.factory import write_corpus
from tests.support.processes import Command, Server, environment

pytestmark = pytest.mark.install


def uv(*arguments):
    return subprocess.run(
        [find_uv_bin(), *arguments], cwd=needs.ROOT, check=True, stdout=subprocess.PIPE
    ).stdout


@pytest.fixture
def home():
    with tempfile.TemporaryDirectory(prefix="karawan home ") as folder:
        yield Path(folder)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_karawan_serves_and_releases(home, source):
    if source == "wheel":
        uv("build", "--quiet", "--wheel", "--out-dir", home)
        (package,) = home.glob("*.whl")
    else:
        needs.require((needs.ROOT / ".git").exists(), "this copy has no git history")
        package = f"git+{needs.ROOT.as_uri()}"
    # Root tries the wheel as an ordinary user, who needs a Python outside root's home.
    as_nobody = source == "wheel" and os.geteuid() == 0 and Path("/usr/bin/python3.11").exists()
    (home / "locked.txt").write_bytes(uv("export", "--quiet", "--frozen", "--no-emit-project", "--no-hashes"))
    uv("venv", "--quiet", "--python", "/usr/bin/python3.11" if as_nobody else sys.executable, home / "env")
    uv(
        "pip",
        "install",
        "--quiet",
        "--python",
        home / "env",
        "--constraints",
        (home / "locked.txt").as_uri(),
        package,
    )
    if as_nobody:
        shutil.chown(home, "nobody")
    env = environment(data_dir=home / "data") | {"HOME": str(home)}
    karawan = Command(env, str(home / "env/bin/karawan"), cwd=home, user="nobody" if as_nobody else None)

    with Server(karawan, "--demo") as server, httpx2.Client(follow_redirects=True, timeout=60) as browser:
        assert "كروان" in browser.post(server.links["admin"]).raise_for_status().text
    karawan(
        "corpus",
        "import",
        write_corpus(home / "corpus", "ab"),
        "--dialect",
        "EG",
        "--licence",
        "CC0",
        "--verified",
    )
    karawan("release", "create", "1.0", "--no-evaluation")
    karawan("release", "export", "1.0", "out")
    karawan("release", "verify", "out")
    assert len(list(home.glob("out/audio/*.flac"))) == 2
    assert list(home.glob("env/lib/*/site-packages/karawan_workers/runners/run_whisper.py"))
