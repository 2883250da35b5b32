"""Running the real `karawan` command."""

import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

KARAWAN = str(Path(sys.executable).with_name("karawan"))


def environment(**settings):
    """Return this process's environment with `settings` as its campaign, and no other."""
    kept = {
        k: v for k, v in os.environ.items() if not k.startswith("KARAWAN_") or k == "KARAWAN_RUNNER_PYTHON"
    }
    return kept | {f"KARAWAN_{name.upper()}": str(value) for name, value in settings.items() if value}


class Command:
    """Calling it runs `karawan ARGS`, and checks that it succeeded, or with `ok=False` that it failed."""

    def __init__(self, env, program=KARAWAN, **options):
        self.env, self.program, self.options = env, program, options

    def __call__(self, *arguments, ok=True, stdin=None, **settings):
        result = subprocess.run(
            [self.program, *map(str, arguments)],
            env=self.env | {f"KARAWAN_{name.upper()}": str(value) for name, value in settings.items()},
            input=stdin,
            capture_output=True,
            text=True,
            timeout=900,
            **self.options,
        )
        assert (result.returncode == 0) is ok, result.stdout + result.stderr
        assert "Traceback" not in result.stderr, result.stderr
        return result

    def start(self, *arguments):
        command = [self.program, *map(str, arguments)]
        return subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, text=True, **self.options)


class Server:
    """`karawan serve` on a free port. After `kill`, `start` brings it back on the same one."""

    def __init__(self, command, *arguments):
        self.command, self.arguments, self.port = command, arguments, 0

    def start(self):
        self.process = self.command.start("serve", "--port", self.port, *self.arguments)
        self.links = {}
        for line in self.process.stdout:
            if link := re.match(r"Sign in once as (.+): (\S+)", line):
                self.links[link[1]] = link[2]
            elif address := re.match(r"Karawan is at (\S+),", line):
                self.url = address[1]
                self.port = self.port or int(self.url.rpartition(":")[2])
                return self
        raise AssertionError("The server did not start")

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.process.terminate()
            self.process.communicate(timeout=60)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=60):
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never came true"
        time.sleep(0.05)
    return value
