import hashlib
import tempfile

from sqlalchemy import select, update

from karawan.core.jobs import Run
from karawan.publishing import archives, exporting, snapshots
from karawan.publishing.models import Archive


def pack(run: Run, archive_id: int) -> None:
    """Make an archive. One that a withdrawal retires meanwhile is erased again, whenever that happens."""
    try:
        _pack(run, archive_id)
    finally:
        with run.context.transaction() as session:
            # Waits for a withdrawal that has deleted the row and not yet committed.
            if not session.scalar(select(Archive.id).filter_by(id=archive_id).with_for_update(read=True)):
                run.context.storage.delete_under(archives.folder(archive_id))


def _pack(run: Run, archive_id: int) -> None:
    with run.context.transaction() as session:
        archive = session.get(Archive, archive_id)
        if archive is None or archive.sha256:
            return
        snapshot = snapshots.take(session, archive.release, archive.format, country=archive.country)

    storage, name = run.context.storage, archives.name(archive)
    # The file has no name, so a worker that is killed leaves no audio behind.
    with tempfile.TemporaryFile() as draft:
        with archives.zipping(draft) as add:
            exporting.produce(
                storage,
                snapshot,
                lambda file: add(f"{name}/{file.name}", file.content),
                run.report,
                in_order=True,
            )
        size_bytes = draft.tell()
        draft.seek(0)
        sha256 = hashlib.file_digest(draft, "sha256").hexdigest()
        draft.seek(0)
        storage.put(archives.key(archive), draft)
    with run.context.transaction() as session:
        session.execute(update(Archive).filter_by(id=archive_id).values(sha256=sha256, size_bytes=size_bytes))
