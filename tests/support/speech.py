"""Releases, hypotheses and audio for the tests of evaluation."""

import hashlib
import io
import json
import subprocess
import uuid
from dataclasses import dataclass
from functools import cache

import numpy as np
import soundfile

from karawan.core.database import now
from karawan.evaluation import exchange, transcription
from karawan.evaluation.catalogue import parse
from karawan.evaluation.targets import ReleaseSplit
from karawan.releases.models import Release, ReleaseItem
from tests.support import needs


@dataclass(frozen=True)
class Babble:
    """Tones that change twenty times a second, so that a random model has something to tell apart."""

    seconds: float
    seed: int = 0

    def flac(self):
        random, count = np.random.default_rng(self.seed), round(self.seconds * 16_000)
        pitch = np.repeat(random.uniform(100, 4000, count // 800 + 1), 800)[:count]
        file = io.BytesIO()
        soundfile.write(file, 0.3 * np.sin(2 * np.pi * np.cumsum(pitch) / 16_000), 16_000, format="FLAC")
        return file.getvalue()


@cache
def tiny_models(base):
    """Return a folder of tiny random models, one for each family, built once under `base`."""
    script = needs.ROOT / "tests" / "runners" / "tiny_models.py"
    subprocess.run([needs.runner_python(), script, base / "tiny-models"], check=True)
    return base / "tiny-models"


def heard_both_ways(settings, model, clips):
    """Return a model's setup, and what it hears of `clips` in one batch and one by one."""
    with transcription.loaded(settings, parse(str(model)), "float32") as transcriber:
        requests = [clips, *([clip] for clip in clips)]
        replies = transcriber.transcribe(requests, lambda clip: clip.flac())
        heard = [result for reply in replies for _clip, result in reply.results]
    return transcriber.setup, heard[: len(clips)], heard[len(clips) :]


def item(speaker, text, dialect="EG", *, seed=None, **columns):
    """Describe one released recording. The same `speaker` and `seed`, or text, give the same audio."""
    own = uuid.uuid5(uuid.NAMESPACE_OID, f"{speaker} {text} {seed}")
    return {
        "recording_id": own,
        "speaker_id": uuid.uuid5(uuid.NAMESPACE_OID, speaker),
        "text": text,
        "country": dialect[:2],
        "dialect": dialect,
        "variety": "dialect",
        "subset": "dialectal",
        "split": "test",
        "licence": "CC0-1.0",
        "audio_key": f"{own}.flac",
        "sample_count": 16_000,
        "sha256": hashlib.sha256(Babble(1, own.int).flac()).hexdigest(),
    } | columns


def publish(context, version, items):
    with context.transaction() as session:
        release = Release(version=version, licence="CC0-1.0", published_at=now())
        session.add(release)
        session.flush()
        for each in items:
            context.storage.put(each["audio_key"], Babble(1, each["recording_id"].int).flac())
            session.add(ReleaseItem(release_id=release.id, **each))
    return ReleaseSplit(release)


def jsonl(lines):
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def upload(context, target, model, items, texts):
    lines = [
        {"id": str(each["recording_id"]), "pred_text": text} for each, text in zip(items, texts, strict=True)
    ]
    with context.transaction() as session:
        return exchange.upload(session, None, target, model, jsonl(lines).encode())
