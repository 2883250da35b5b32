"""Hypotheses as files: taking in those made elsewhere, and handing out our own."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath

from sqlalchemy.orm import Session

from karawan.accounts import audit
from karawan.accounts.models import User
from karawan.arabic import forms
from karawan.core import jobs
from karawan.errors import N_, Conflict, Invalid
from karawan.evaluation import catalogue, hypotheses, manifests, runs, targets
from karawan.evaluation.models import Evaluation
from karawan.evaluation.targets import Clip, Target
from karawan.evaluation.transcription import Heard

MAX_UPLOAD_BYTES = 200_000_000
RECEIVED = N_(
    "Recordings with no line, which count as empty: %(missing)s. Lines about other audio: %(ignored)s."
)


@dataclass(frozen=True)
class Receipt:
    evaluation: Evaluation
    # Recordings that the file leaves out, which count as empty, and lines that are about other audio.
    missing: int
    ignored: int


def upload(session: Session, by: User | None, target: Target, model: str, content: bytes) -> Receipt:
    """Store and score a JSON Lines file with `pred_text`. It replaces any earlier upload under this name."""
    model = forms.display(model)
    if not 0 < len(model) <= catalogue.MAX_NAME_LENGTH:
        raise Invalid("Give the model a name of up to %(limit)s characters.", limit=catalogue.MAX_NAME_LENGTH)
    clips = target.clips(session)
    index, heard, ignored = _index(clips), dict[str, Heard](), 0
    for line in manifests.lines(content):
        result = Heard(line.text("pred_text"))
        if (sha256 := _match(index, line)) is None:
            ignored += 1
        elif heard.setdefault(sha256, result) != result:
            raise Invalid("Line %(number)s gives a second text for the same recording.", number=line.number)
    if not heard:
        raise Invalid("No line names one of these recordings by its id, sha256 or audio_filepath.")
    evaluation = runs.find_or_add(session, target, model, uploaded=True)
    if runs.progress(session, [evaluation])[0].is_open:
        raise Conflict("The last file for this model is still being scored. Try again in a moment.")
    identity = {"revision": f"sha256:{hashlib.sha256(content).hexdigest()}", "engine": "uploaded"}
    recognizer = hypotheses.recognizer(session, model, identity | {"precision": "", "decoding": {}}, None)
    hypotheses.store(session, recognizer.id, target, heard, device=None)
    job = jobs.enqueue(session, "evaluation.score", evaluation_id=evaluation.id, recognizer_id=recognizer.id)
    evaluation.job_id = job.id
    audit.record(session, by, N_("Uploaded hypotheses"), evaluation=evaluation.id)
    return Receipt(evaluation, sum(clip.sha256 not in heard for clip in clips), ignored)


def download(session: Session, evaluation: Evaluation) -> str:
    """Return the JSON Lines from which `karawan score` gives the evaluation's pooled figures."""
    target = targets.of(evaluation)
    heard = hypotheses.stored(session, evaluation.recognizer_id or 0, target)
    lines = (
        {"id": clip.name, "sha256": clip.sha256, "speaker_id": clip.speaker, "subset": clip.subset}
        | {"country": clip.country, "text": clip.text}
        | {"pred_text": heard[clip.sha256].text if clip.sha256 in heard else ""}
        for clip in target.clips(session)
    )
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def _index(clips: Sequence[Clip]) -> dict[str, set[str]]:
    """Map each name by which a line may refer to a recording to the checksums that answer to it."""
    index = defaultdict(set)
    for clip in clips:
        for name in (clip.sha256, clip.name, _stem(clip.name)):
            index[name].add(clip.sha256)
    return index


def _match(index: Mapping[str, set[str]], line: manifests.Line) -> str | None:
    sha256, name, path = (str(line.get(field) or "") for field in ("sha256", "id", "audio_filepath"))
    names = (sha256, line.audio_name, path, name, _stem(path))
    candidates = [index[each] for each in names if each and each in index]
    for found in candidates:
        if len(found) == 1:
            return next(iter(found))
    if candidates:
        raise Invalid("Line %(number)s could mean several recordings. Give its sha256.", number=line.number)
    return None


def _stem(path: str) -> str:
    """Return a file's bare name, whichever system wrote the path."""
    return PureWindowsPath(path).stem
