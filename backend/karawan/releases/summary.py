"""A release in figures. They name no speaker and no recording."""

import uuid
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Row, func, select
from sqlalchemy.orm import Session

from karawan.audio import RATE
from karawan.releases.models import Exclusion, Release, ReleaseItem, Split, Subset

# One pass adds the items up by all of these, and each of the summary's groupings is a sum of those parts.
_GROUPED_BY = (
    *("speaker_id", "country", "subset", "split"),
    *("source", "licence", "consent_version", "text_source", "text_licence"),
)


class Amount(BaseModel):
    recordings: int = 0
    speakers: int = 0
    seconds: float = 0
    # Recordings whose sentence is in both dev and test.
    overlapping: int = 0


class Cell(Amount):
    country: str
    subset: Subset
    split: Split


class Source(BaseModel):
    """Audio or text that came from elsewhere, and that a release has to credit."""

    name: str
    licence: str
    is_text: bool
    recordings: int


class Mended(BaseModel):
    """Two speakers, from two splits, who proved to be one person."""

    country: str
    was: Split
    now: Split


class Changes(BaseModel):
    """How a release differs from the one before it."""

    version: str
    revision: int
    countries: dict[str, Amount]
    added: int
    removed: int
    reworded: int
    moved: int
    new_speakers: int


class Summary(BaseModel):
    train_share: float
    total: Amount
    countries: dict[str, Amount]
    cells: list[Cell]
    exclusions: dict[str, int]
    hidden_dialects: list[str]
    consent_versions: list[int]
    sources: list[Source]
    mended: list[Mended]
    changes: Changes | None

    def amount(self, country: str, subset: Subset, split: Split) -> Amount:
        found = (c for c in self.cells if (c.country, c.subset, c.split) == (country, subset, split))
        return next(found, Amount())


def of(release: Release) -> Summary:
    return Summary.model_validate(release.summary)


def measure(
    session: Session, release: Release, hidden_dialects: Collection[str], mended: Sequence[Mended]
) -> Summary:
    keys = [getattr(ReleaseItem, name) for name in _GROUPED_BY]
    sums = (func.count(), func.sum(ReleaseItem.sample_count), func.count().filter(ReleaseItem.text_overlap))
    query = select(*keys, *sums).where(ReleaseItem.release_id == release.id)
    parts = session.execute(query.group_by(*keys)).all()

    def amounts(*names: str) -> dict[tuple[Any, ...], Amount]:
        groups = defaultdict(list)
        for part in parts:
            groups[tuple(getattr(part, name) for name in names)].append(part)
        return {key: _amount(groups[key]) for key in sorted(groups, key=lambda key: list(map(str, key)))}

    reasons = select(Exclusion.reason, func.count()).where(Exclusion.release_id == release.id)
    return Summary(
        train_share=release.train_share,
        total=_amount(parts),
        countries={country: amount for (country,), amount in amounts("country").items()},
        cells=[
            Cell(country=country, subset=subset, split=split, **dict(amount))
            for (country, subset, split), amount in amounts("country", "subset", "split").items()
        ],
        exclusions=dict(session.execute(reasons.group_by(Exclusion.reason)).all()),
        hidden_dialects=sorted(hidden_dialects),
        consent_versions=sorted({part.consent_version for part in parts if part.consent_version}),
        sources=[
            Source(name=name, licence=licence, is_text=bool(prefix), recordings=amount.recordings)
            for prefix in ("", "text_")
            for (name, licence), amount in amounts(f"{prefix}source", f"{prefix}licence").items()
            if name is not None
        ],
        mended=list(mended),
        changes=_changes(session, release),
    )


def _amount(parts: Sequence[Row[*tuple[Any, ...]]]) -> Amount:
    recordings, samples, overlapping = (sum(part[column] for part in parts) for column in (-3, -2, -1))
    speakers = len({part.speaker_id for part in parts})
    return Amount(recordings=recordings, speakers=speakers, seconds=samples / RATE, overlapping=overlapping)


def _changes(session: Session, release: Release) -> Changes | None:
    before = Release.published_at < (release.published_at or func.clock_timestamp())
    previous = session.scalar(select(Release).where(before).order_by(Release.published_at.desc()).limit(1))
    if previous is None:
        return None
    old, new = _items(session, previous), _items(session, release)
    both = old.keys() & new.keys()
    known = {item.speaker_id for item in old.values()} | {new[each].speaker_id for each in both}
    return Changes(
        version=previous.version,
        revision=previous.revision,
        countries=of(previous).countries,
        added=len(new) - len(both),
        removed=len(old) - len(both),
        reworded=sum(old[each].text != new[each].text for each in both),
        moved=sum(old[each].split != new[each].split for each in both),
        new_speakers=len({item.speaker_id for item in new.values()} - known),
    )


def _items(session: Session, release: Release) -> dict[uuid.UUID, Row[uuid.UUID, uuid.UUID, str, Split]]:
    query = select(ReleaseItem.recording_id, ReleaseItem.speaker_id, ReleaseItem.text, ReleaseItem.split)
    return {row[0]: row for row in session.execute(query.where(ReleaseItem.release_id == release.id))}
