"""Running evaluations. Each batch is stored as it comes, so a job run again does only what is left."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from karawan.core import jobs
from karawan.core.models import Queue
from karawan.errors import Conflict, Unavailable, UserError
from karawan.evaluation import (
    bundles,
    catalogue,
    efficiency,
    hypotheses,
    outside,
    publishing,
    runs,
    targets,
    transcription,
)
from karawan.evaluation.models import Evaluation, Recognizer
from karawan.evaluation.targets import Clip, ReleaseSplit, Target
from karawan.evaluation.transcription import Transcriber
from karawan.releases.models import Release, Split

# More new recordings than this are shared out, so that several workers can take them.
CLIPS_PER_SHARE = 3000

logger = logging.getLogger(__name__)


def baselines(run: jobs.Run, release_id: int, models: list[str]) -> None:
    """Queue `models` on a release, or else the admins' choice, or else the default for this device."""
    chosen = dict.fromkeys(models, False) or runs.baselines(run.context)
    with run.context.transaction() as session:
        release = session.get_one(Release, release_id)
        for model, on_dev in chosen.items():
            for split in [Split.TEST, Split.DEV] if on_dev else [Split.TEST]:
                if runs.has_recordings(session, target := ReleaseSplit(release, split)):
                    runs.queue(session, target, model, parent=run)


def evaluate(run: jobs.Run, evaluation_id: int) -> None:
    """Load the model, and then transcribe what is new to it or share that out."""
    with run.context.transaction() as session:
        evaluation = session.get(Evaluation, evaluation_id)
        if evaluation is None or evaluation.shares_left:
            return
        model, target = catalogue.parse(evaluation.model), targets.of(evaluation)
        clips = target.clips(session)
    with transcription.loaded(run.context.settings, model) as transcriber:
        setup = transcriber.setup
        with run.context.transaction() as session:
            recognizer_id = hypotheses.recognizer(session, model.name, setup.identity, setup.parameters).id
            new = len(
                {clip.sha256 for clip in clips} - hypotheses.stored(session, recognizer_id, target).keys()
            )
            if (shares := math.ceil(new / CLIPS_PER_SHARE)) > 1:
                session.get_one(Evaluation, evaluation_id).shares_left = list(range(shares))
                ids = {"evaluation_id": evaluation_id, "recognizer_id": recognizer_id}
                for share in range(shares):
                    job = jobs.enqueue(
                        session, "evaluation.transcribe", Queue.GPU, parent=run, share=share, of=shares, **ids
                    )
                    job.total = len(_share(clips, share, shares))
                return
        _transcribe(run, transcriber, recognizer_id, target, clips)
    score(run, evaluation_id, recognizer_id)


def transcribe(run: jobs.Run, evaluation_id: int, recognizer_id: int, share: int, of: int) -> None:
    """Transcribe one share of a large run. Whichever ends last publishes the scores."""
    with run.context.transaction() as session:
        evaluation = session.get(Evaluation, evaluation_id)
        if evaluation is None or share not in evaluation.shares_left:
            return
        recognizer, target = session.get_one(Recognizer, recognizer_id), targets.of(evaluation)
        clips = _share(target.clips(session), share, of)
    model = replace(catalogue.parse(recognizer.model), revision=recognizer.revision)
    with transcription.loaded(run.context.settings, model, recognizer.precision) as transcriber:
        for name, value in transcriber.setup.identity.items():
            if value != getattr(recognizer, name):
                raise Conflict(
                    "This worker runs the model with %(found)s, but the evaluation began with %(expected)s.",
                    found=value,
                    expected=getattr(recognizer, name),
                )
        _transcribe(run, transcriber, recognizer_id, target, clips)
    with run.context.transaction() as session:
        if evaluation := session.get(Evaluation, evaluation_id, with_for_update={"key_share": True}):
            evaluation.shares_left = [each for each in evaluation.shares_left if each != share]
            if not evaluation.shares_left:
                publishing.publish(session, evaluation, recognizer_id)


def score(run: jobs.Run, evaluation_id: int, recognizer_id: int) -> None:
    with run.context.transaction() as session:
        if evaluation := session.get(Evaluation, evaluation_id, with_for_update={"key_share": True}):
            publishing.publish(session, evaluation, recognizer_id)


def unpack(run: jobs.Run, name: str, key: str, normalizer: str) -> None:
    """Register an uploaded test set. Its ZIP file is kept only while another attempt could succeed."""
    try:
        with bundles.unpacked(run.context.storage, key) as listed:
            report = partial(run.report, total=len(listed))
            outside.register(run.context, name, listed, normalizer, report, PurePosixPath(key).stem)
    except UserError:
        run.context.storage.delete(key)
        raise
    run.context.storage.delete(key)


def discard(run: jobs.Run, folder: str) -> None:
    """Delete the audio of an outside set that was removed."""
    run.context.storage.delete_under(folder)


def _share(clips: Sequence[Clip], share: int, of: int) -> list[Clip]:
    return [clip for clip in clips if int(clip.sha256[:8], 16) % of == share]


def _transcribe(
    run: jobs.Run, transcriber: Transcriber, recognizer_id: int, target: Target, clips: Sequence[Clip]
) -> None:
    context, setup = run.context, transcriber.setup
    distinct = {clip.sha256: clip for clip in clips}
    with context.transaction() as session:
        known = hypotheses.stored(session, recognizer_id, target)
        new = [clip for sha256, clip in distinct.items() if sha256 not in known]
        singles = efficiency.sample(session, recognizer_id, setup, new)
    requests = [[clip] for clip in singles] + list(transcriber.batched(c for c in new if c not in singles))
    run.report(done := len(distinct) - len(new), len(distinct))
    errors = []
    for number, reply in enumerate(
        transcriber.transcribe(requests, lambda c: context.storage.get(c.audio_key))
    ):
        with context.transaction() as session:
            heard = {clip.sha256: result for clip, result in reply.results}
            hypotheses.store(session, recognizer_id, target, heard, setup.device)
            if not singles or number >= efficiency.WARM_UP_CLIPS:
                efficiency.record(session, recognizer_id, setup, reply, single=number < len(singles))
        for clip, result in reply.results:
            if result.error:
                logger.warning("Recording %s was not transcribed. %s", clip.name, result.error)
                errors.append(result.error)
        run.report(done := done + len(heard), len(distinct))
    if errors and len(errors) == len(distinct):
        # The model or the storage is at fault, and a WER of 100% would be no result.
        raise Unavailable("No recording could be transcribed. %(cause)s", cause=errors[0])
