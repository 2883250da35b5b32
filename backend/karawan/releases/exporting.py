"""Writing a release to a folder."""

import json
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from karawan.audio import RATE
from karawan.core.storage import Storage
from karawan.errors import Conflict
from karawan.recordings.files import checksum
from karawan.releases.models import Release, ReleaseItem


def export(session: Session, storage: Storage, release: Release, folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise Conflict("%(folder)s is not empty.", folder=folder)
    (folder / "audio").mkdir(parents=True)
    sums, lines = {}, []
    items = select(ReleaseItem).filter_by(release_id=release.id).order_by(ReleaseItem.recording_id)
    for item in session.scalars(items):
        name = f"audio/{item.recording_id}.flac"
        (folder / name).write_bytes(storage.get(item.audio_key))
        sums[name] = item.sha256
        line = {
            "id": str(item.recording_id),
            "audio_filepath": name,
            "duration": item.sample_count / RATE,
            "text": item.text,
            "speaker_id": str(item.speaker_id),
            "country": item.country,
            "dialect": item.dialect,
            "variety": item.variety,
            "subset": item.subset,
            "split": item.split,
            "sha256": item.sha256,
        }
        lines.append(json.dumps(line, ensure_ascii=False) + "\n")
    readme = f"# Release {release.version}\n\n{len(lines)} recordings, under {release.licence}.\n"
    for name, text in [("manifest.jsonl", "".join(lines)), ("README.md", readme)]:
        (folder / name).write_bytes(text.encode())
        sums[name] = checksum(text.encode())
    (folder / "SHA256SUMS").write_text("".join(f"{sums[name]}  {name}\n" for name in sorted(sums)))
