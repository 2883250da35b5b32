"""What a model is evaluated on: one split of a release, or an outside set."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, Text, any_, literal, select
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Session

from karawan.arabic import normalizers
from karawan.audio import RATE
from karawan.evaluation.groups import CLEAN, NOISY, Group
from karawan.evaluation.models import Evaluation, OutsideClip, OutsideSet
from karawan.releases.models import Release, ReleaseItem, Split, Subset
from karawan.scoring.counts import Counts
from karawan.taxonomy.models import Dialect


class Clip(NamedTuple):
    # A recording's id, or the path that an outside manifest gave.
    name: str
    sha256: str
    audio_key: str
    seconds: float
    text: str
    speaker: str
    subset: str
    country: str
    # The dialects under which its errors are analysed.
    dialects: tuple[str, ...]
    # Every pooled figure that counts it.
    groups: tuple[Group, ...]


class Scored(NamedTuple):
    clip: Clip
    # Both in the target's scoring form.
    said: str
    written: str
    counts: Counts


@dataclass(frozen=True)
class ReleaseSplit:
    release: Release
    split: Split = Split.TEST

    normalizer = normalizers.DEFAULT

    @property
    def key(self) -> dict[str, Any]:
        return {"release_id": self.release.id, "split": self.split}

    def checksums(self) -> Select[str]:
        return select(ReleaseItem.sha256).filter_by(**self.key)

    def clips(self, session: Session) -> list[Clip]:
        item, dialects = ReleaseItem, {each.code: each for each in session.scalars(select(Dialect))}
        own = (item.recording_id.cast(Text), item.sha256, item.audio_key, item.sample_count, item.text)
        traits = (item.subset, item.country, item.dialect, item.domain, item.gender, item.age_group)
        rows: Iterable[Any] = session.execute(
            select(*own, item.speaker_id.cast(Text), *traits)
            .filter_by(**self.key)
            .order_by(item.recording_id)
        )
        places: dict[tuple[Any, ...], tuple[Any, ...]] = {}
        clips = []
        for name, sha256, key, samples, text, speaker, *values in rows:
            if (kind := tuple(values)) not in places:
                places[kind] = _place(dialects, *kind)
            clips.append(Clip(name, sha256, key, samples / RATE, text, speaker, *places[kind]))
        return clips


@dataclass(frozen=True)
class Outside:
    outside_set: OutsideSet

    @property
    def normalizer(self) -> str:
        return self.outside_set.normalizer

    @property
    def key(self) -> dict[str, Any]:
        return {"set_id": self.outside_set.id}

    def checksums(self) -> Select[str]:
        return select(OutsideClip.sha256).filter_by(**self.key)

    def clips(self, session: Session) -> list[Clip]:
        return [
            Clip(
                name=row.path,
                sha256=row.sha256,
                audio_key=outside_audio_key(self.outside_set.folder, row.sha256),
                seconds=row.sample_count / RATE,
                text=row.text,
                speaker=row.speaker,
                subset="",
                country="",
                dialects=(row.labels["dialect"],) if "dialect" in row.labels else (),
                groups=(Group(), *(Group("", field, value) for field, value in row.labels.items())),
            )
            for row in session.scalars(select(OutsideClip).filter_by(**self.key).order_by(OutsideClip.line))
        ]


Target = ReleaseSplit | Outside


def of(evaluation: Evaluation) -> Target:
    if evaluation.outside_set:
        return Outside(evaluation.outside_set)
    assert evaluation.release
    assert evaluation.split
    return ReleaseSplit(evaluation.release, evaluation.split)


def outside_audio_key(folder: str, sha256: str) -> str:
    return f"{folder}/{sha256}.flac"


def is_among(column: Any, checksums: Collection[str]) -> ColumnElement[bool]:
    """Like `in_`, but with one parameter however many checksums there are."""
    return any_(literal(list(checksums), ARRAY(Text))) == column  # type: ignore[no-any-return]


def _place(
    dialects: Mapping[str, Dialect],
    subset: Subset,
    country: str,
    code: str,
    domain: str | None,
    gender: str | None,
    age_group: str | None,
) -> tuple[str, str, tuple[str, ...], tuple[Group, ...]]:
    """Return the last four fields of a released clip. A demographic that the release hides joins no group."""
    labels = [("country", country), ("domain", domain), ("gender", gender), ("age_group", age_group)]
    if code != country:
        labels.append(("dialect", code))
    if known := dialects.get(code):
        labels += [("region", known.region_code), ("dialect", known.group_code)]
    groups = [Group(subset, field, str(value)) for field, value in labels if value]
    condition = NOISY if subset is Subset.NOISE else CLEAN
    return subset, country, tuple({country: None, code: None}), (Group(subset), condition, *groups)
