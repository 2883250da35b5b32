"""Label Studio at its fastest: two gunicorn workers, with persistent connections to PostgreSQL.

It needs `pg_trgm`, which the embedded PostgreSQL lacks, so `initdb` and `postgres` must be on PATH
(Debian keeps them in /usr/lib/postgresql/*/bin). Telemetry, error reports and version checks are off.
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from httpx2 import Client

from benchmarks.harness import peer_python
from tests.support.processes import eventually

VERSION = "1.23.2"

_APPLICATION = """
from core.wsgi import application
from django.conf import settings
settings.DATABASES["default"]["CONN_MAX_AGE"] = None
"""
_INTERFACE = """
<View>
  <Text name="text" value="$text"/>
  <Choices name="verdict" toName="text"><Choice value="accept"/><Choice value="reject"/></Choices>
</View>
"""


def missing() -> str | None:
    """Say why Label Studio cannot run here, if it cannot."""
    return None if shutil.which("initdb") else "PostgreSQL's initdb is not on PATH"


@contextmanager
def label_studio() -> Iterator[Client]:
    """Run an empty Label Studio on loopback, and give a client that is signed in to it."""
    python = peer_python("label-studio", f"label-studio=={VERSION}", "gunicorn")
    package = next(python.parent.parent.glob("lib/*/site-packages/label_studio"))
    token = secrets.token_hex(20)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="label-studio-")))
        (folder / "persistent.py").write_text(_APPLICATION)
        env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "PYTHONPATH": f"{folder}:{package}",
            "DJANGO_SETTINGS_MODULE": "core.settings.label_studio",
            "BASE_DATA_DIR": str(folder),
            "DJANGO_DB": "default",
            "POSTGRE_HOST": stack.enter_context(_postgres()),
            "SECRET_KEY": secrets.token_hex(),
            "LOG_LEVEL": "ERROR",
            "COLLECT_ANALYTICS": "false",
            "LATEST_VERSION_CHECK": "false",
            "SENTRY_DSN": "",
            "FRONTEND_SENTRY_DSN": "",
            "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true",
        }
        account = ["--username", "lead@example.org", "--password", token, "--user-token", token]
        init = [python.with_name("label-studio"), "init", "--quiet", "--enable-legacy-api-token", *account]
        subprocess.run(init, env=env, check=True, stdout=subprocess.DEVNULL)

        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        serve = [python.with_name("gunicorn"), "--bind", f"fd://{listener.fileno()}", "--workers", "2"]
        serve += ["--preload", "--timeout", "0", "--log-level", "error", "persistent"]
        stack.enter_context(_running(serve, env=env, pass_fds=[listener.fileno()], stdout=subprocess.DEVNULL))
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with Client(base_url=address, headers={"authorization": f"Token {token}"}, timeout=900) as client:
            client.get("/api/current-user/whoami").raise_for_status()
            yield client


def new_project(client: Client) -> int:
    """Make a project whose tasks each have a `text` to accept or reject, and return its id."""
    answer = client.post("/api/projects/", json={"title": "Benchmark", "label_config": _INTERFACE})
    return int(answer.raise_for_status().json()["id"])


@contextmanager
def _postgres() -> Iterator[str]:
    """Run a scratch cluster, and give the private folder of its socket."""
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="label-studio-postgres-") as folder:
        if user:
            shutil.chown(folder, user)
        options: dict[str, Any] = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL}
        create = ["initdb", "-D", folder, "--username=postgres", "--auth=trust", "--encoding=UTF8"]
        subprocess.run([*create, "--locale=C.UTF-8"], check=True, **options)
        serve = ["postgres", "-D", folder, "-k", folder, "-p", "5432", "-c", "listen_addresses="]
        with _running([*serve, "-c", "log_min_messages=fatal"], **options):
            state = Path(folder, "postmaster.pid")
            eventually(lambda: state.exists() and "ready" in state.read_text())
            yield folder


@contextmanager
def _running(command: list[Any], **options: Any) -> Iterator[None]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield
        finally:
            process.send_signal(signal.SIGINT)
