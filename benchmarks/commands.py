"""Taking a filled campaign through its commands, each of which waits for the jobs that it causes."""

import json
import os
import random
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from sqlalchemy import func, select

from benchmarks import filling
from karawan.core.context import Context
from karawan.prompts.models import Batch
from karawan.publishing import formats
from karawan.releases.models import ReleaseItem, Split
from karawan.verification.models import SpeakerTotals
from tests.stats.test_command import MODEL, use_model
from tests.support.factory import write_corpus
from tests.tagging.loopback import Loopback


class Step(NamedTuple):
    """`reads_all` marks a command that must read the whole campaign, and so may grow in step with it."""

    arguments: list[object]
    reads_all: bool = False
    # In place of the campaign's own.
    settings: Mapping[str, object] = MappingProxyType({})


def steps(context: Context, folder: Path) -> Iterator[tuple[str, Step]]:
    """Yield each command by name. One must have run before the next is asked for."""
    rng = random.Random(1)
    prompts = folder / "prompts.txt"
    prompts.write_text("\n".join(islice(filling.sentences(rng), 1000)))
    corpus = [write_corpus(folder / "corpus", "abcd" * 25), "--dialect", "EG", "--licence", "CC0-1.0"]
    yield "users create", Step(["users", "create", "someone", "--role", "admin", "--token"])
    yield "users link", Step(["users", "link", "someone"])
    yield "prompts clean, 1,000 lines", Step(["prompts", "clean", prompts])
    yield "prompts import, 1,000 lines", Step(["prompts", "import", prompts, "--dialect", "YE"])
    yield "prompts batches", Step(["prompts", "batches"])
    with context.transaction() as session:
        batch_id = session.scalar(select(func.max(Batch.id)))
    yield "prompts approve", Step(["prompts", "approve", batch_id])
    with Loopback() as model:
        local = {"tagging_base_url": model.url, "tagging_model": "instant"}
        yield "prompts tag, with an instant model", Step(["prompts", "tag", "--yes"], settings=local)
        model.shutdown()
    yield "prompts undo", Step(["prompts", "undo", batch_id])
    yield "audio check, 100 clips", Step(["audio", "check", *corpus[0].glob("*.wav")])
    manifest, heard = corpus[0] / "manifest.jsonl", folder / "heard.jsonl"
    heard.write_text(manifest.read_text().replace('"text"', '"pred_text"'))
    yield "test-sets add, 100 clips", Step(["test-sets", "add", "outside", manifest])
    upload = ["evaluation", "upload", heard, "--model", "exact", "--test-set", "outside"]
    yield "evaluation upload --test-set", Step(upload)
    yield "corpus import, 100 clips", Step(["corpus", "import", *corpus, "--verified"])
    yield "release preview", Step(["release", "preview"], True)
    yield "release create", Step(["release", "create", "1.0", "--no-evaluation"], True)
    yield "release list", Step(["release", "list"])

    release = ["--release", "1.0"]
    for model, error_rate in [("better", 0.3), ("worse", 0.5)]:
        hypotheses = _write_hypotheses(context, folder / f"{model}.jsonl", rng, error_rate)
        upload = ["evaluation", "upload", hypotheses, "--model", model, *release]
        yield f"evaluation upload, the {model} model", Step(upload, True)
    yield "leaderboard", Step(["leaderboard", *release])
    yield "evaluation report", Step(["evaluation", "report", folder / "reports", *release])
    yield "stats", Step(["stats", "--json"], True)
    yield "stats --accepted", Step(["stats", "--json", "--accepted"], True)
    yield "stats --release", Step(["stats", "--json", *release], True)
    if "KARAWAN_RUNNER_PYTHON" in os.environ:
        use_model(context, MODEL)
        yield "stats --semantic", Step(["stats", "--json", "--semantic", *release], True)

    # The second holds the most in memory. The other formats add only an index to the first.
    for name in (formats.DEFAULT, "huggingface"):
        export = ["release", "export", "1.0", folder / name, "--format", name]
        yield f"release export --format {name}", Step(export, True)
    yield "release verify", Step(["release", "verify", folder / formats.DEFAULT], True)
    yield "doctor", Step(["doctor"], True)
    yield "backup", Step(["backup", folder / "backup.tar"], True)
    elsewhere = {"data_dir": folder / "restored"}
    yield "restore", Step(["restore", folder / "backup.tar", "--no-removals"], True, elsewhere)


def last_steps(context: Context, folder: Path) -> Iterator[tuple[str, Step]]:
    """Yield the commands that revise the release, and so drop what was worked out about it."""
    with context.transaction() as session:
        ids = session.scalars(select(SpeakerTotals.speaker_id).order_by(SpeakerTotals.accepted_ms)).all()
    leaving, kept, other = ids[len(ids) // 2 :][:3]
    yield "speakers withdraw", Step(["speakers", "withdraw", leaving, "--yes"], True)
    yield "speakers removals", Step(["speakers", "removals"])
    yield "release prune", Step(["release", "prune", folder / formats.DEFAULT], True)
    yield "speakers merge", Step(["speakers", "merge", kept, other, "--yes"])
    yield "release create, a second", Step(["release", "create", "1.1", "--no-evaluation"], True)


def _write_hypotheses(context: Context, path: Path, rng: random.Random, error_rate: float) -> Path:
    """Write the test split's texts, with some words spelt backwards."""
    tested = select(ReleaseItem.sha256, ReleaseItem.text).filter_by(split=Split.TEST)
    with context.transaction() as session, path.open("w") as file:
        for sha256, text in session.execute(tested):
            words = [word[::-1] if rng.random() < error_rate else word for word in text.split()]
            print(json.dumps({"sha256": sha256, "pred_text": " ".join(words)}), file=file)
    return path
