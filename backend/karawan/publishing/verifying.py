"""Checking an exported release. Needs no database."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from karawan.arabic import forms
from karawan.core import threads
from karawan.core.storage import FolderStorage
from karawan.publishing import manifest
from karawan.publishing.manifest import MANIFEST, SUMS, Line
from karawan.recordings.files import checksum
from karawan.releases.models import Split


def problems(folder: Path) -> list[str]:
    """Return a line for each changed, missing or extra file, and for each leak between splits."""
    sums = manifest.read_sums(folder)
    present = set(FolderStorage(folder).keys_under(""))
    found = damaged(folder, sums) + [f"extra: {name}" for name in sorted(present - {SUMS, *sums})]
    if MANIFEST not in present:
        return found if MANIFEST in sums else [f"missing: {MANIFEST}", *found]
    lines = manifest.read_lines(folder)
    return [*found, *_unlisted(lines, sums), *_leaks(lines)]


def damaged(folder: Path, sums: Mapping[str, str]) -> list[str]:
    def problem(name: str) -> str | None:
        try:
            content = (folder / name).read_bytes()
        except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
            return f"missing: {name}"
        return None if checksum(content) == sums[name] else f"changed: {name}"

    return list(filter(None, threads.mapped(problem, sums)))


def _unlisted(lines: Sequence[Line], sums: Mapping[str, str]) -> Iterator[str]:
    """Hold the manifest against the sums, which someone may have made afresh after a change."""
    if any(name.endswith(".parquet") for name in sums):
        return
    promised = {line["audio_filepath"]: line["sha256"] for line in lines}
    for name in sorted({*promised, *(name for name in sums if name.endswith(".flac"))}):
        if promised.get(name) != sums.get(name):
            yield f"mismatch: the manifest and {SUMS} disagree on {name}"


def _leaks(lines: Sequence[Line]) -> Iterator[str]:
    for speaker, splits in _spread(lines, lambda line: line["speaker_id"]).items():
        yield f"leak: speaker {speaker} is in {' and '.join(splits)}"
    for sha256, splits in _spread(lines, lambda line: line["sha256"]).items():
        yield f"leak: audio {sha256} is in {' and '.join(splits)}"
    for key, splits in _spread(lines, lambda line: forms.duplicate_key(line["text"])).items():
        if Split.TRAIN in splits:
            yield f"leak: the sentence {key} is in {' and '.join(splits)}"


def _spread(lines: Sequence[Line], key: Callable[[Line], str]) -> dict[str, list[Split]]:
    """Return the keys that stand in more than one split, with those splits."""
    splits = defaultdict(set)
    for line in lines:
        splits[key(line)].add(line["split"])
    return {name: sorted(found) for name, found in splits.items() if len(found) > 1}
