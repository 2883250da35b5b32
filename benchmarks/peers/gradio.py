"""Gradio as a campaign would use it: a sentence, an `Audio` input, and a function that writes the file.

It has no accounts and no database. Its analytics and version check are off.
"""

import json
import os
import secrets
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from httpx2 import Client, TransportError

from benchmarks.harness import peer_python
from tests.support.processes import free_port

VERSION = "6.34.0"

_APPLICATION = """
import shutil, sys, uuid
import gradio

def save(path):
    shutil.copy(path, f"{uuid.uuid4()}.wav")
    return "Saved"

with gradio.Blocks() as page:
    sentence = gradio.Textbox("A sentence to read")
    take = gradio.Audio(sources=["microphone"], type="filepath")
    gradio.Button("Save and next").click(save, take, sentence)
page.launch(server_name="127.0.0.1", server_port=int(sys.argv[1]), quiet=True)
"""


@cache
def python() -> Path:
    return peer_python("gradio", f"gradio=={VERSION}")


@contextmanager
def gradio() -> Iterator[Client]:
    """Run the app on loopback, and give a client as soon as its page answers."""
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="gradio-") as folder:
        Path(folder, "app.py").write_text(_APPLICATION)
        env = {
            "PATH": os.environ["PATH"],
            "HOME": folder,
            "GRADIO_TEMP_DIR": f"{folder}/uploads",
            "GRADIO_ANALYTICS_ENABLED": "False",
            "HF_HUB_OFFLINE": "1",
        }
        with (
            Client(base_url=f"http://127.0.0.1:{port}", timeout=120) as client,
            subprocess.Popen([python(), "app.py", str(port)], cwd=folder, env=env) as process,
        ):
            try:
                while not _answers(client):
                    if process.poll() is not None:
                        raise RuntimeError("Gradio did not start")
                    time.sleep(0.02)
                yield client
            finally:
                process.kill()


def save_take(client: Client, wav: bytes) -> None:
    """Do what the page does: upload the file, join the queue, and wait for the function's result."""
    (path,) = client.post("/gradio_api/upload", files={"files": ("take.wav", wav)}).raise_for_status().json()
    session = {"session_hash": secrets.token_hex(6)}
    call = {"data": [{"path": path, "meta": {"_type": "gradio.FileData"}}], "fn_index": 0}
    client.post("/gradio_api/queue/join", json=call | session).raise_for_status()
    with client.stream("GET", "/gradio_api/queue/data", params=session) as events:
        line = next(line for line in events.iter_lines() if "process_completed" in line)
    if not json.loads(line.removeprefix("data:"))["success"]:
        raise RuntimeError(line)


def _answers(client: Client) -> bool:
    try:
        return client.get("/").is_success
    except TransportError:
        return False
