"""A person's own data, as files to download."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any

from pydantic_core import to_json
from sqlalchemy import select
from sqlalchemy.orm import Session

from karawan.accounts.models import Consent, Speaker, User
from karawan.core.limits import Rate
from karawan.core.storage import Storage
from karawan.privacy import identity
from karawan.recordings.models import Recording
from karawan.releases.models import Release, ReleaseItem
from karawan.verification import verdicts

DOWNLOADS = Rate("own data", 10, timedelta(hours=1))

# A file's extension, by the bytes that it starts with or, for MP4, has at offset 4.
_EXTENSIONS = {b"RIFF": "wav", b"\x1aE\xdf\xa3": "webm", b"OggS": "ogg", b"fLaC": "flac", b"ftyp": "m4a"}


def files(session: Session, storage: Storage, user: User) -> Iterator[tuple[str, bytes]]:
    """Yield `data.json`, and each recording as it was sent and as reviewers and releases have it."""
    data = {"account": _fields(user, "name role countries created_at signed_in_at")}
    recordings = _recordings(session, user.speaker) if user.speaker else []
    if user.speaker:
        data["speaker"] = _speaker(session, user.speaker, recordings)
    yield "data.json", to_json(data, indent=2)
    for recording in recordings:
        # A deleted take's files are still here only if a release holds them.
        with suppress(FileNotFoundError):
            original = storage.get(recording.original_key)
            extension = _EXTENSIONS.get(original[:4]) or _EXTENSIONS.get(original[4:8], "audio")
            yield f"originals/{recording.id}.{extension}", original
            if recording.audio_key:
                yield f"audio/{recording.id}.flac", storage.get(recording.audio_key)


def _recordings(session: Session, speaker: Speaker) -> list[Recording]:
    return list(
        session.scalars(select(Recording).filter_by(speaker_id=speaker.id).order_by(Recording.created_at))
    )


def _speaker(session: Session, speaker: Speaker, recordings: list[Recording]) -> dict[str, Any]:
    consents = session.scalars(select(Consent).filter_by(speaker_id=speaker.id).order_by(Consent.id))
    reasons = verdicts.rejection_reasons(session, [recording.id for recording in recordings])
    released = (
        select(Release.version, ReleaseItem.recording_id, ReleaseItem.subset, ReleaseItem.split)
        .join(ReleaseItem)
        .where(ReleaseItem.speaker_id.in_(identity.ids_of(session, speaker)))
        .order_by(Release.id, ReleaseItem.recording_id)
    )
    return _fields(speaker, "id alias dialect_code gender age_group created_at") | {
        "consents": [
            _fields(consent, "created_at is_minor allows_synthesis allows_public_samples")
            | {"form": _fields(consent.form, "version licence text_ar text_en")}
            for consent in consents
        ],
        "recordings": [
            _fields(recording, "id created_at deleted_at variety shown_text edited_text transcript")
            | _fields(recording, "duration_ms trim_start_ms trim_end_ms flags status")
            | {"rejected_for": reasons.get(recording.id, [])}
            for recording in recordings
        ],
        "released": [row._asdict() for row in session.execute(released)],
    }


def _fields(row: object, names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names.split()}
