"""A recording's two files. Both lie under the speaker's random id, so that one folder holds a voice."""

import hashlib
import uuid
from dataclasses import dataclass

from karawan.audio import conversion, decoding
from karawan.core.storage import Storage
from karawan.errors import Invalid
from karawan.recordings.models import Recording, Status


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def speaker_folder(speaker_id: uuid.UUID) -> str:
    return f"speakers/{speaker_id}"


def original_key(speaker_id: uuid.UUID, sha256: str) -> str:
    return f"{speaker_folder(speaker_id)}/{sha256}.original"


@dataclass(frozen=True)
class Derived:
    flac: bytes
    codec: str
    sample_count: int
    duration_ms: int


def derive(original: bytes, trim_start_ms: int = 0, trim_end_ms: int | None = None) -> Derived:
    sound = conversion.trimmed(decoding.decode(original), trim_start_ms, trim_end_ms)
    sound = conversion.resampled(sound)
    if not sound.duration_ms:
        raise Invalid("The file has no sound in it.")
    return Derived(conversion.to_flac(sound), sound.codec, len(sound.samples), sound.duration_ms)


def attach(storage: Storage, recording: Recording, derived: Derived) -> None:
    """Store derived audio, and make the recording ready for review.

    The file is named by its checksum, so deriving again never changes one that a release holds.
    """
    recording.audio_sha256 = checksum(derived.flac)
    recording.audio_key = f"{speaker_folder(recording.speaker_id)}/{recording.audio_sha256}.flac"
    storage.put(recording.audio_key, derived.flac)
    recording.codec = derived.codec
    recording.sample_count = derived.sample_count
    recording.duration_ms = derived.duration_ms
    recording.status = Status.PENDING
