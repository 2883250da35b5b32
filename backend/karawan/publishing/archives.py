"""The ZIP files that researchers download: one for each country, in the storage."""

import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from karawan.core import jobs
from karawan.errors import NotFound
from karawan.publishing import formats
from karawan.publishing.models import Archive
from karawan.releases import summary
from karawan.releases.models import Release


def folder(archive_id: int) -> str:
    return f"archives/{archive_id}"


def name(archive: Archive) -> str:
    return f"{archive.release.version}-r{archive.revision}-{archive.country}-{archive.format}"


def key(archive: Archive) -> str:
    return f"{folder(archive.id)}/{name(archive)}.zip"


def listed(session: Session, release: Release, format_name: str) -> dict[str, Archive]:
    query = select(Archive).filter_by(release_id=release.id, format=format_name)
    return {archive.country: archive for archive in session.scalars(query)}


def prepare(session: Session, release: Release, format_name: str, countries: Iterable[str]) -> None:
    """Queue the packing of each archive that is neither ready nor on its way."""
    formats.get(format_name)
    session.refresh(release, with_for_update={"key_share": True})
    present = listed(session, release, format_name)
    for country in sorted(summary.of(release).countries.keys() & set(countries)):
        archive = present.get(country) or Archive(
            release_id=release.id, revision=release.revision, format=format_name, country=country
        )
        if not (archive.sha256 or (archive.job and archive.job.is_open)):
            session.add(archive)
            session.flush()
            archive.job = jobs.enqueue(session, "publishing.pack", archive_id=archive.id)


def ready(session: Session, archive_id: int) -> Archive:
    """Return an archive to send. The lock puts its download before a withdrawal, or not at all."""
    query = select(Archive).filter_by(id=archive_id).with_for_update(read=True, of=Archive)
    archive = session.scalar(query)
    if archive is None or archive.sha256 is None:
        raise NotFound("This file is no longer offered. Reload the page for the release's latest revision.")
    return archive


def retire(session: Session, release_ids: Sequence[int]) -> list[str]:
    """Stop offering these releases' archives, and return the folders that are now to be erased."""
    retired = delete(Archive).where(Archive.release_id.in_(release_ids)).returning(Archive.id)
    return [folder(archive_id) for archive_id in session.scalars(retired)]


@contextmanager
def zipping(target: IO[bytes]) -> Iterator[Callable[[str, bytes], None]]:
    """Give a function that adds a file to a ZIP, with no date and no compression, which audio has had."""
    with zipfile.ZipFile(target, "w") as archive:

        def add(member: str, content: bytes) -> None:
            entry = zipfile.ZipInfo(member)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content)

        yield add
