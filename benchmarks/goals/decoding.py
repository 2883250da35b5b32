"""Decoding, measuring and storing a 6 s Opus take, beside pydub.

The figure is processor time for each of 50 takes, with that of any child process. Both sides read WebM
at 96 kbit/s, measure its level, and write 16 kHz mono FLAC. Ours also detects speech and sets every
flag. pydub runs the system's ffprobe and ffmpeg.
"""

import shutil
import subprocess
import tempfile
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Result, peer_python
from karawan.audio import decoding
from karawan.core.storage import FolderStorage
from karawan.recordings import files
from karawan.recordings.models import Recording
from tests.support import sounds
from tests.support.factory import wav

NAME, GOAL = "Decode, measure and store a 6 s Opus take", 4
TAKES = 50

_PYDUB = f"""
import os
from pydub import AudioSegment

def take():
    sound = AudioSegment.from_file("take.webm").set_channels(1).set_frame_rate(16000).set_sample_width(2)
    sound.dBFS, sound.max_dBFS
    sound.export("take.flac", format="flac").close()

take()
before = sum(os.times()[:4])
for _ in range({TAKES}):
    take()
print((sum(os.times()[:4]) - before) / {TAKES})
"""


def run() -> Iterator[Result]:
    if not shutil.which("ffmpeg"):
        yield Result(NAME, GOAL, skipped="pydub needs ffmpeg on PATH")
        return
    take = sounds.encoded(decoding.decode(wav(6, rate=sounds.RATE)).samples, "webm", "libopus")
    python = peer_python("pydub", "pydub==0.25.1", "audioop-lts; python_version >= '3.13'")
    with tempfile.TemporaryDirectory() as folder:
        storage, recording = FolderStorage(Path(folder)), Recording(speaker_id=uuid.uuid4())
        files.derive(take)
        before = time.process_time()
        for _ in range(TAKES):
            files.attach(storage, recording, files.derive(take))
        ours = (time.process_time() - before) / TAKES
        Path(folder, "take.webm").write_bytes(take)
        peer = float(subprocess.check_output([python, "-c", _PYDUB], cwd=folder))
    yield Result(NAME, GOAL, peer / ours, f"{1000 * ours:.0f} ms CPU", f"pydub {1000 * peer:.0f} ms CPU")
