"""Transcribing a manifest into a file, with no campaign around it."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from karawan.errors import Unavailable
from karawan.evaluation.segments import Segment
from karawan.evaluation.transcription import Heard, Transcriber


def transcribe(
    transcriber: Transcriber, segments: Sequence[Segment], output: Path, report: Callable[[int], None]
) -> list[Heard]:
    """Write the manifest's lines with `pred_text` added, and return what was heard for each.

    Results gather in a journal beside `output`, so a run that is killed goes on from there.
    """
    journal = output.with_name(f"{output.name}.partial")
    keys = {segment.line.number: _key(transcriber, segment) for segment in segments}
    heard = _remembered(journal)
    new = [segment for segment in segments if keys[segment.line.number] not in heard]
    report(done := len(segments) - len(new))
    with journal.open("a") as file:
        for reply in transcriber.transcribe(transcriber.batched(new), Segment.flac):
            fresh = {keys[segment.line.number]: result for segment, result in reply.results}
            heard |= fresh
            kept = {key: asdict(result) for key, result in fresh.items() if not result.error}
            # The line break comes first, to close a line that a kill cut short.
            print("\n" + json.dumps(kept), end="", file=file, flush=True)
            report(done := done + len(reply.results))
    results = [heard[keys[segment.line.number]] for segment in segments]
    if all(result.error for result in results):
        journal.unlink()
        raise Unavailable("No recording could be transcribed. %(cause)s", cause=results[0].error)
    _write(output, segments, results)
    journal.unlink()
    return results


def _key(transcriber: Transcriber, segment: Segment) -> str:
    """Name a result by all that decides it, so a changed file or model is transcribed afresh."""
    stat = segment.path.stat() if segment.path.is_file() else None
    span = [segment.line.seconds("offset"), segment.line.seconds("duration")]
    facts = [transcriber.setup.identity, str(segment.path), stat and (stat.st_size, stat.st_mtime_ns), span]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def _remembered(journal: Path) -> dict[str, Heard]:
    heard: dict[str, Heard] = {}
    for line in journal.read_text().splitlines() if journal.exists() else []:
        with suppress(ValueError):
            heard |= {key: Heard(**result) for key, result in json.loads(line).items()}
    return heard


def _write(output: Path, segments: Sequence[Segment], results: Sequence[Heard]) -> None:
    draft = output.with_name(f"{output.name}.draft")
    with draft.open("w", encoding="utf-8", errors="backslashreplace") as file:
        for segment, result in zip(segments, results, strict=True):
            # A manifest may be another model's output.
            line = {k: v for k, v in segment.line.fields.items() if k not in ("pred_looped", "pred_error")}
            notes = {k: v for k, v in [("pred_looped", result.looped), ("pred_error", result.error)] if v}
            print(json.dumps(line | {"pred_text": result.text} | notes, ensure_ascii=False), file=file)
    draft.replace(output)
