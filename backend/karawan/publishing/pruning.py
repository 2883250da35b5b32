"""Taking withdrawn speakers out of an exported copy, in place. Needs no database.

New files are first written aside. Once they are all there they replace the old ones, so a run that is
interrupted at any point is completed by the next. Files that the export did not write are left alone.
"""

import shutil
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from karawan.errors import Conflict
from karawan.publishing import documents, formats, manifest, verifying
from karawan.publishing.manifest import ABOUT, MANIFEST, README, SUMS, About, Line
from karawan.publishing.removal_list import RemovalList
from karawan.releases import anonymity

_ASIDE = ".pruning"


def prune(folder: Path, removals: RemovalList) -> int:
    """Return how many recordings were removed."""
    _replace(folder)
    sums = manifest.read_sums(folder)
    relied_on = {name: sums.get(name, "") for name in (MANIFEST, ABOUT, README)}
    relied_on |= {name: sha256 for name, sha256 in sums.items() if name.endswith(".parquet")}
    if problems := verifying.damaged(folder, relied_on):
        raise Conflict(
            "This copy is not as it was exported (%(problem)s). Download it again.", problem=problems[0]
        )

    withdrawn = {str(speaker) for entry in removals.removals for speaker in entry.speaker_ids}
    lines = manifest.read_lines(folder)
    kept = [line for line in lines if line["speaker_id"] not in withdrawn]
    if len(kept) < len(lines):
        about = About.model_validate_json((folder / ABOUT).read_bytes())
        about.pruned_recordings += len(lines) - len(kept)
        about.revision = max(about.revision, *(e.revisions.get(about.version, 0) for e in removals.removals))
        _write_aside(folder, about, _with_small_groups_hidden(kept), sums)
        _replace(folder)
    return len(lines) - len(kept)


def _with_small_groups_hidden(lines: Sequence[Line]) -> Sequence[Line]:
    hidden = anonymity.hidden_dialects((line["dialect"], line["speaker_id"]) for line in lines)
    for line in lines:
        if line["dialect"] in hidden:
            line["gender"] = line["age_group"] = None
    return lines


def _write_aside(folder: Path, about: About, lines: Sequence[Line], old_sums: dict[str, str]) -> None:
    aside = folder / _ASIDE
    datasheet = documents.datasheet_in((folder / README).read_bytes().decode())
    sums = {name: old_sums[name] for line in lines if (name := line["audio_filepath"]) in old_sums}
    audio = formats.get(about.format).repacked(folder, lines)
    for file in chain(audio, documents.written(about, lines, datasheet)):
        file.write_into(aside)
        sums[file.name] = file.sha256
    manifest.sums_file(sums)._replace(name="draft").write_into(aside)
    (aside / "draft").rename(aside / SUMS)


def _replace(folder: Path) -> None:
    """Move a complete set of new files into place, or drop an incomplete one."""
    aside = folder / _ASIDE
    if (aside / SUMS).exists():
        sums = manifest.read_sums(aside)
        for name in manifest.read_sums(folder).keys() - sums.keys():
            (folder / name).unlink(missing_ok=True)
        for name in [*sums, SUMS]:
            if (aside / name).exists():
                (aside / name).replace(folder / name)
    if aside.exists():
        shutil.rmtree(aside)
