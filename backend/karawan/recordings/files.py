"""A recording's two files. Both lie under the speaker's random id, so that one folder holds a voice."""

import hashlib
import uuid
from dataclasses import asdict, dataclass

from karawan.audio.flags import Measures, raised_by
from karawan.core.storage import Storage
from karawan.errors import Invalid
from karawan.recordings.models import Recording, Status


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def is_intact(storage: Storage, key: str, sha256: str) -> bool:
    try:
        return checksum(storage.get(key)) == sha256
    except FileNotFoundError:
        return False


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
    measures: Measures

    @property
    def flags(self) -> list[str]:
        return raised_by(self.measures)


def derive(original: bytes, trim_start_ms: int = 0, trim_end_ms: int | None = None) -> Derived:
    # Imported here, so that the server starts without the audio libraries.
    from karawan.audio import conversion, decoding, measures

    kept = conversion.trimmed(decoding.decode(original), trim_start_ms, trim_end_ms)
    sound = conversion.resampled(kept)
    if not sound.duration_ms:
        raise Invalid("The file has no sound in it.")
    flac = conversion.to_flac(sound)
    return Derived(flac, sound.codec, len(sound.samples), sound.duration_ms, measures.measure(kept, sound))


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
    recording.flags = derived.flags
    recording.measures = asdict(derived.measures)
    recording.status = Status.PENDING
