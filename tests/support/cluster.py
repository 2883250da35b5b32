"""The scaled-out set-up as plain processes on loopback, running the commands in docker-compose.yml.

Each process has a data folder of its own, so whatever they share goes through PostgreSQL or the bucket.
"""

import os
import secrets
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx2
import psycopg
import yaml

from karawan.core.settings import Settings
from karawan.runtime.startup import open_campaign
from tests.support import needs
from tests.support.processes import Command, environment, eventually, free_port

SERVICES = yaml.safe_load((needs.ROOT / "docker-compose.yml").read_text())["services"]


class Process:
    """A program in a process group of its own, so that `kill` takes its children too."""

    def __init__(self, command, folder, answers=lambda: True, **options):
        self.command, self.folder, self.answers, self.options = (
            list(map(str, command)),
            folder,
            answers,
            options,
        )
        self.log = folder.with_suffix(".log")
        folder.mkdir(exist_ok=True)

    def launch(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, cwd=self.folder, stdout=log, stderr=log, start_new_session=True, **self.options
            )

    def start(self):
        self.launch()
        return self.wait()

    def wait(self):
        def is_up():
            assert self.process.poll() is None, self.log.read_text()[-3000:]
            with suppress(OSError, httpx2.TransportError, psycopg.OperationalError):
                return self.answers()

        eventually(is_up, seconds=180)
        return self

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Postgres(Process):
    def start(self):
        # After `kill -9`, its backends take a moment to notice, and it refuses to start until they have.
        def started():
            with suppress(AssertionError):
                return Process.start(self)

        return eventually(started)


def listens(port):
    socket.create_connection(("127.0.0.1", port)).close()
    return True


def start_redis(folder):
    port = free_port()
    command = [needs.program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
    return Process(command, folder / "redis", lambda: listens(port)).start(), f"redis://127.0.0.1:{port}"


def start_postgres(folder):
    """Start the system's PostgreSQL, which is not the embedded one's version."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    programs = Path(needs.program("initdb", *map(str, debian))).resolve().parent
    data, port = folder / "postgres", free_port()
    data.mkdir(mode=0o700)
    unprivileged = {}
    if os.geteuid() == 0:
        shutil.chown(data, "nobody")
        unprivileged = {"user": "nobody"}
    initdb = [programs / "initdb", "-D", data, "-U", "karawan", "-E", "UTF8", "--locale=C", "--no-sync"]
    subprocess.run(initdb, check=True, capture_output=True, cwd=data, **unprivileged)
    url = f"postgresql://karawan@127.0.0.1:{port}/postgres"
    tuning = shlex.split(SERVICES["postgres"]["command"])[1:]
    command = [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", "", *tuning]
    return Postgres(command, data, lambda: not psycopg.connect(url).close(), **unprivileged).start(), url


def start_seaweed(folder):
    """Start SeaweedFS with a bucket called `campaign`, and return the variables that reach it."""
    ports = {part: free_port() for part in ("master", "volume", "filer", "s3")}
    command = [needs.program("weed"), "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3"]
    command += [
        "-master.telemetry=false",
        "-master.volumeSizeLimitMB=256",
        "-volume.max=64",
        "-s3.port.iceberg=0",
    ]
    for part, port in ports.items():
        command += [f"-{part}.port={port}", f"-{part}.port.grpc={free_port()}"]
    keys = {"AWS_ACCESS_KEY_ID": "karawan", "AWS_SECRET_ACCESS_KEY": secrets.token_hex(16)}

    def answers():
        note = httpx2.put(
            f"http://127.0.0.1:{ports['filer']}/buckets/campaign/note", content=b"up", timeout=30
        )
        return note.is_success and listens(ports["s3"])

    process = Process(command, folder / "seaweed", answers, env=os.environ | keys).start()
    return process, keys | {"AWS_ENDPOINT": f"http://127.0.0.1:{ports['s3']}", "AWS_ALLOW_HTTP": "true"}


def service(name, folder, env, *arguments, answers=lambda: True):
    program, *rest = shlex.split(SERVICES[name]["command"].replace("0.0.0.0", "127.0.0.1"))
    if "worker" in rest:
        rest += ["--hostname", folder.name]
    command = [Path(sys.executable).with_name(program), *rest, *arguments]
    return Process(command, folder, answers, env=env | {"KARAWAN_DATA_DIR": str(folder)})


class Cluster:
    def __init__(self, folder, cleanup):
        self.folder, self.cleanup, self.processes, self.urls = folder, cleanup, {}, []
        for program in ("redis-server", "weed"):
            needs.program(program)
        database_url = self.keep("postgres", *start_postgres(folder))
        redis_url = self.keep("redis", *start_redis(folder))
        self.bucket_keys = self.keep("seaweed", *start_seaweed(folder))
        self.settings = {
            "data_dir": folder / "operator",
            "database_url": database_url,
            "redis_url": redis_url,
            "storage_url": "s3://campaign/files",
        }
        self.karawan = Command(environment(**self.settings, log_level="info") | self.bucket_keys, cwd=folder)

    def keep(self, name, process, value=None):
        self.processes[name] = process
        self.cleanup.callback(process.kill)
        return value

    def start_karawan(self):
        """Start two web processes, each queue's workers and the scheduler, all at once."""
        wanted = {}
        for name in ("web-1", "web-2"):
            port = free_port()
            url = f"http://127.0.0.1:{port}"
            self.urls.append(url)

            def answers(url=url):
                return httpx2.get(f"{url}/readyz", timeout=60).is_success

            wanted[name] = service(
                "web", self.folder / name, self.karawan.env, "--port", port, answers=answers
            )
        for name in ("audio-worker", "default-worker", "cpu-evaluator", "gpu-evaluator", "scheduler"):
            wanted[name] = service(name, self.folder / name, self.karawan.env)
        for name, process in wanted.items():
            process.launch()
            self.keep(name, process)
        for process in wanted.values():
            process.wait()

    def crash(self, *names):
        """`kill -9` these processes, and start them again."""
        for name in names:
            self.processes[name].kill()
        for name in names:
            self.processes[name].start()

    def open(self):
        """Open the campaign in this process too."""
        before = dict(os.environ)
        os.environ.update(self.bucket_keys)
        try:
            return self.cleanup.enter_context(open_campaign(Settings(**self.settings)))
        finally:
            os.environ.clear()
            os.environ.update(before)


@contextmanager
def cluster():
    with tempfile.TemporaryDirectory(prefix="karawan-cluster-") as folder, ExitStack() as cleanup:
        Path(folder).chmod(0o711)  # PostgreSQL's own user passes through it.
        yield Cluster(Path(folder), cleanup)
