from base64 import b64encode
from dataclasses import asdict
from typing import Any

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.arabic import normalizers
from karawan.core import runners
from karawan.core.database import now
from karawan.core.jobs import Run
from karawan.errors import Unavailable
from karawan.evaluation import runs
from karawan.evaluation.models import Evaluation, Hypothesis, Recognizer, Score
from karawan.releases.models import Release, ReleaseItem, Subset
from karawan.scoring.counts import Counts, count

DEFAULT_BASELINES = {"cuda": "openai/whisper-large-v3-turbo", "cpu": "openai/whisper-small"}

_CLIPS_PER_REQUEST = 8


def baselines(run: Run, release_id: int, models: list[str]) -> None:
    """Queue an evaluation of each model, or of the default for the device that this worker has."""
    if not models:
        with runners.running(run.context.settings, "whisper", []) as runner:
            models = [DEFAULT_BASELINES[runner.receive()["device"]]]
    with run.context.transaction() as session:
        for model in models:
            runs.request(session, session.get_one(Release, release_id), model, run)


def evaluate(run: Run, evaluation_id: int) -> None:
    context = run.context
    with context.transaction() as session:
        evaluation = session.get_one(Evaluation, evaluation_id)
        chosen = select(ReleaseItem).filter_by(release_id=evaluation.release_id, split=evaluation.split)
        items = session.scalars(chosen.order_by(ReleaseItem.sample_count)).all()
    with runners.running(context.settings, "whisper", [f"--model={evaluation.model}"]) as runner:
        setup = runner.receive()
        if "refusal" in setup:
            raise Unavailable("The model's runner stopped: %(cause)s", cause=setup["refusal"])
        device = setup["device"]
        setup = {key: setup[key] for key in ("revision", "engine", "precision", "decoding")}
        with context.transaction() as session:
            recognizer_id = _recognizer_id(session, {"model": evaluation.model, **setup})
            stored = select(Hypothesis.audio_sha256, Hypothesis.text).filter_by(recognizer_id=recognizer_id)
            texts = dict(session.execute(stored).all())
        new = [item for item in items if item.sha256 not in texts]
        for start in range(0, len(new), _CLIPS_PER_REQUEST):
            run.report(len(items) - len(new) + start, len(items))
            batch = new[start : start + _CLIPS_PER_REQUEST]
            runner.send(
                {"audio": [b64encode(context.storage.get(item.audio_key)).decode() for item in batch]}
            )
            heard = [result["text"] for result in runner.receive()["results"]]
            with context.transaction() as session:
                for item, text in zip(batch, heard, strict=True):
                    texts[item.sha256] = text
                    session.merge(
                        Hypothesis(recognizer_id=recognizer_id, audio_sha256=item.sha256, text=text)
                    )
    run.report(len(items), len(items))
    totals: dict[tuple[Subset, str], Counts] = {}
    for item in items:
        counts = count(normalizers.bulbul(item.text), normalizers.bulbul(texts[item.sha256]))
        totals[item.subset, item.country] = totals.get((item.subset, item.country), Counts()) + counts
    with context.transaction() as session:
        evaluation = session.get_one(Evaluation, evaluation_id)
        evaluation.scores = [
            Score(subset=s, country=c, **asdict(counts)) for (s, c), counts in totals.items()
        ]
        evaluation.recognizer_id, evaluation.device = recognizer_id, device
        evaluation.release_revision = session.get_one(Release, evaluation.release_id).revision
        evaluation.normalizer, evaluation.finished_at = "bulbul", now()


def _recognizer_id(session: Session, identity: dict[str, Any]) -> int:
    session.execute(insert(Recognizer).values(identity).on_conflict_do_nothing())
    return session.scalars(select(Recognizer.id).filter_by(**identity)).one()
