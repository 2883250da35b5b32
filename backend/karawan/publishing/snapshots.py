"""All that an export needs from the database, read at one moment so that it is of one revision."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from sqlalchemy import Double, Row, Text, delete, func, literal, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.audio import RATE
from karawan.publishing import formats
from karawan.publishing.manifest import FIELD_TYPES, About, Line
from karawan.publishing.models import Seal
from karawan.releases.models import Release, ReleaseItem
from karawan.releases.options import CreditOptions


@dataclass(frozen=True, slots=True)
class Item:
    line: Line
    audio_key: str
    original_key: str
    original_sha256: str
    trim_start_ms: int
    trim_end_ms: int | None


@dataclass(frozen=True)
class Snapshot:
    about: About
    datasheet: str
    items: Sequence[Item]


def take(
    session: Session,
    release: Release,
    format_name: str,
    *,
    country: str | None = None,
    full_rate: bool = False,
) -> Snapshot:
    audio_folder = formats.get(format_name).audio_folder
    # The lock keeps a withdrawal from revising the release between the reads below.
    session.refresh(release, with_for_update={"read": True})
    seal = _seal(session, release)
    credit = CreditOptions.model_validate(seal.credit)
    about = About(
        title=credit.title,
        publisher=credit.publisher,
        version=release.version,
        revision=release.revision,
        published=release.published_on,
        licence=release.licence,
        format=format_name,
        country=country,
        full_rate=full_rate,
    )
    return Snapshot(
        about, seal.datasheet, [_item(row) for row in _rows(session, release, country, audio_folder)]
    )


def seal_of(session: Session, release: Release) -> Seal | None:
    return session.get(Seal, (release.id, release.revision))


def unseal(session: Session, release_ids: Sequence[int]) -> None:
    session.execute(delete(Seal).where(Seal.release_id.in_(release_ids)))


def _seal(session: Session, release: Release) -> Seal:
    """Baselines and settings change after a release is published, and its exported bytes must not."""
    if seal := seal_of(session, release):
        return seal
    # Imported here, since statistics and evaluation load slowly and only a first export needs them.
    from karawan.publishing import datasheet

    fresh = insert(Seal).values(
        release_id=release.id,
        revision=release.revision,
        datasheet=datasheet.for_export(session, release),
        credit=CreditOptions.load(session).model_dump(),
    )
    session.execute(fresh.on_conflict_do_nothing())
    return session.get_one(Seal, (release.id, release.revision))


def _rows(
    session: Session, release: Release, country: str | None, audio_folder: str
) -> Iterable[Row[*tuple[Any, ...]]]:
    """Return the fields of each `Line` in their order, followed by the other fields of its `Item`."""
    recording_id = ReleaseItem.recording_id.cast(Text)
    derived: dict[str, Any] = {
        "id": recording_id,
        "audio_filepath": f"{audio_folder}/" + recording_id + ".flac",
        "duration": ReleaseItem.sample_count.cast(Double) / float(RATE),
        "speaker_id": ReleaseItem.speaker_id.cast(Text),
        "sampling_rate": literal(RATE),
        "num_samples": ReleaseItem.sample_count,
        "noise_reason": func.nullif(func.array_to_string(ReleaseItem.noise_reasons, " "), ""),
    }
    names = [*FIELD_TYPES, "audio_key", "original_key", "original_sha256", "trim_start_ms", "trim_end_ms"]
    query = select(*(derived[name] if name in derived else getattr(ReleaseItem, name) for name in names))
    query = query.where(ReleaseItem.release_id == release.id)
    if country:
        query = query.where(ReleaseItem.country == country)
    query = query.order_by(ReleaseItem.subset, ReleaseItem.split, ReleaseItem.recording_id)
    return session.connection().execute(query.execution_options(yield_per=5000))


def _item(row: Row[*tuple[Any, ...]]) -> Item:
    return Item(cast(Line, dict(zip(FIELD_TYPES, row, strict=False))), *row[len(FIELD_TYPES) :])
