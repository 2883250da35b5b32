"""Checking an exported release. Needs no database."""

import hashlib
import json
from pathlib import Path

from karawan.errors import NotFound


def problems(folder: Path) -> list[str]:
    if not (folder / "SHA256SUMS").is_file():
        raise NotFound("%(folder)s is not an exported release: it has no SHA256SUMS.", folder=folder)
    sums = {line[66:]: line[:64] for line in (folder / "SHA256SUMS").read_text().splitlines()}
    present = {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()} - {"SHA256SUMS"}
    found = [f"missing: {name}" for name in sorted(sums.keys() - present)]
    found += [f"extra: {name}" for name in sorted(present - sums.keys())]
    for name in sorted(present & sums.keys()):
        if hashlib.sha256((folder / name).read_bytes()).hexdigest() != sums[name]:
            found.append(f"changed: {name}")
    if not found:
        splits: dict[str, set[str]] = {}
        for line in map(json.loads, (folder / "manifest.jsonl").read_bytes().splitlines()):
            splits.setdefault(line["speaker_id"], set()).add(line["split"])
        found += [f"leak: speaker {speaker}" for speaker, held in splits.items() if len(held) > 1]
    return found
