"""A test set that comes through the page, as one ZIP file of a manifest and its audio."""

import tempfile
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from sqlalchemy import select
from sqlalchemy.orm import Session

from karawan.accounts import audit
from karawan.accounts.models import User
from karawan.core import jobs
from karawan.core.models import Job, JobState
from karawan.core.storage import Storage
from karawan.errors import N_, Invalid, TooLarge
from karawan.evaluation import outside, segments
from karawan.evaluation.segments import Segment

# Packed or unpacked. It is 40 hours of 16 kHz WAV.
MAX_BYTES = 5_000_000_000
NOT_A_ZIP = N_("This is not a ZIP file, or it is damaged or has a password.")
FOLDER = "test-set-uploads/"
_JOB = "evaluation.unpack"


def receive(session: Session, storage: Storage, by: User, name: str, file: BinaryIO, normalizer: str) -> None:
    """Check what can be checked at once, and leave the audio to a job."""
    outside.check_name(session, name)
    with _opened(file) as bundle:
        _manifest(bundle)
    key = f"{FOLDER}{uuid.uuid4().hex}.zip"
    file.seek(0)
    storage.put(key, file)
    jobs.add(session, _JOB, name=name, key=key, normalizer=normalizer)
    audit.record(session, by, N_("Uploaded a test set"), test_set=name)


def unfinished(session: Session) -> list[Job]:
    """Return the uploads that are under way, and the latest one if it failed."""
    recent = session.scalars(select(Job).filter_by(kind=_JOB).order_by(Job.id.desc()).limit(10)).all()
    return [job for job in recent if job.is_open or (job is recent[0] and job.state is JobState.FAILED)]


@contextmanager
def unpacked(storage: Storage, key: str) -> Iterator[list[Segment]]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        with storage.on_disk(key) as path, _opened(path) as bundle:
            bundle.extractall(folder)
            manifest = Path(bundle.extract(_manifest(bundle), folder))
        listed = segments.read(manifest)
        for segment in listed:
            # An upload must not reach the server's own files.
            if not segment.path.resolve().is_relative_to(folder):
                raise Invalid("Line %(number)s names audio outside the ZIP file.", number=segment.line.number)
        yield listed


@contextmanager
def _opened(file: BinaryIO | Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(file, metadata_encoding="utf-8") as bundle:
            if sum(entry.file_size for entry in bundle.infolist()) > MAX_BYTES:
                raise TooLarge("The file is over %(limit)s MB.", limit=MAX_BYTES // 10**6)
            yield bundle
    except UnicodeDecodeError:
        raise Invalid("The names in the ZIP file are not UTF-8. Give its files Latin names.") from None
    # A password, or an unknown compression, raises RuntimeError.
    except (zipfile.BadZipFile, zlib.error, RuntimeError):
        raise Invalid(NOT_A_ZIP) from None


def _manifest(bundle: zipfile.ZipFile) -> str:
    # macOS adds a hidden twin of each file.
    visible = (name for name in bundle.namelist() if not PurePosixPath(name).name.startswith("."))
    found = [name for name in visible if name.lower().endswith((".json", ".jsonl"))]
    if len(found) != 1:
        raise Invalid(
            "The ZIP file must hold one .jsonl or .json manifest, and it has %(count)s.", count=len(found)
        )
    return found[0]
