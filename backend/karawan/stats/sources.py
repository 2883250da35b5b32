"""What statistics can describe: the live corpus, its accepted part, or a release."""

import uuid
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

from sqlalchemy import ColumnElement, Float, Subquery, Text, case, cast, func, select
from sqlalchemy.orm import Session

from karawan.accounts.models import Speaker
from karawan.arabic.normalizers import bulbul
from karawan.audio import RATE
from karawan.prompts.models import Prompt
from karawan.recordings.models import Recording, Status
from karawan.releases import anonymity
from karawan.releases.models import Release, ReleaseItem, Subset
from karawan.stats.measures.clips import Clip, Sentence, Voice
from karawan.stats.models import ChangeCount
from karawan.taxonomy.models import Variety


@dataclass(frozen=True)
class Live:
    accepted_only: bool = False

    @property
    def key(self) -> str:
        return "accepted" if self.accepted_only else "all"

    @property
    def conditions(self) -> list[ColumnElement[bool]]:
        wanted = (
            Recording.status == Status.ACCEPTED if self.accepted_only else Recording.status != Status.BROKEN
        )
        return [wanted, Recording.deleted_at.is_(None)]

    def rows(self) -> Subquery:
        subset = case(
            (Recording.variety == Variety.DIALECT, Subset.DIALECTAL.value), else_=Subset.ACCENTED.value
        )
        columns = select(
            Recording.id,
            Recording.speaker_id,
            Recording.country_code.label("country"),
            Speaker.dialect_code.label("dialect"),
            Speaker.gender,
            Speaker.age_group,
            Recording.transcript.label("text"),
            Recording.variety,
            Prompt.domain_code.label("domain"),
            subset.label("subset"),
            Recording.sample_count,
        )
        joined = columns.join_from(Recording, Speaker).outerjoin(Prompt, Prompt.id == Recording.prompt_id)
        return joined.where(*self.conditions).subquery()

    def fingerprint(self, session: Session) -> str:
        return str(session.scalar(select(func.coalesce(func.sum(ChangeCount.changes), 0))))


@dataclass(frozen=True)
class Frozen:
    PREFIX: ClassVar[str] = "release "

    release_id: int

    @property
    def key(self) -> str:
        return f"{self.PREFIX}{self.release_id}"

    def rows(self) -> Subquery:
        items = select(ReleaseItem.recording_id.label("id"), ReleaseItem)
        return items.where(ReleaseItem.release_id == self.release_id).subquery()

    def fingerprint(self, session: Session) -> str:
        return str(session.scalar(select(Release.revision).where(Release.id == self.release_id)))


# Each has a `key`, `rows` with the same column names, and a `fingerprint` that changes when the rows do.
Source = Live | Frozen


def from_key(key: str) -> Source:
    if key.startswith(Frozen.PREFIX):
        return Frozen(int(key.removeprefix(Frozen.PREFIX)))
    return Live(accepted_only=key == "accepted")


def has_more_than(session: Session, source: Source, recordings: int) -> bool:
    return session.scalar(select(source.rows().c.id).offset(recordings).limit(1)) is not None


def seconds(sample_count: Any) -> ColumnElement[float]:
    return cast(sample_count, Float) / RATE


def clips(session: Session, source: Source) -> list[Clip]:
    """Read a source in one pass. Clips share their voices and sentences, which keeps memory small."""
    row = source.rows().c
    query = select(
        cast(row.id, Text),
        seconds(row.sample_count),
        *(cast(row[name], Text) for name in ("speaker_id", "country", "dialect", "gender", "age_group")),
        *(cast(row[name], Text) for name in ("text", "variety", "subset", "domain")),
    )
    voice = cache(Voice)

    @cache
    def sentence(text: str, variety: str, subset: str, domain: str | None) -> Sentence:
        plain = bulbul(text)
        return Sentence(plain, len(plain.split()), variety, subset, domain)

    found = session.connection().execute(query.execution_options(yield_per=10_000))
    return [Clip(each[0], each[1], voice(*each[2:7]), sentence(*each[7:])) for each in found]


def voices(source: Source, clips: list[Clip]) -> list[Voice]:
    """Return each speaker once, without age or gender where their dialect has few speakers."""
    found = {clip.voice for clip in clips}
    if isinstance(source, Frozen):
        return list(found)
    hidden = anonymity.hidden_dialects((voice.dialect, voice.id) for voice in found)
    return [
        voice._replace(gender=None, age_group=None) if voice.dialect in hidden else voice for voice in found
    ]


def texts(
    session: Session, source: Source, recording_ids: Iterable[str], scope: Collection[str] | None
) -> dict[str, str]:
    """Return, by id, the sentences of those recordings that are still in the source, and in `scope`."""
    row = source.rows().c
    query = select(row.id, row.country, row.text).where(row.id.in_(list(map(uuid.UUID, recording_ids))))
    found = session.execute(query)
    return {str(key): text for key, country, text in found if scope is None or country in scope}


def dialect_sentences(session: Session, source: Source) -> dict[str, list[str]]:
    """Return each country's distinct dialectal sentences, as they are written."""
    row = source.rows().c
    query = select(row.country, func.array_agg(row.text.distinct())).where(row.subset == Subset.DIALECTAL)
    return {country: list(texts) for country, texts in session.execute(query.group_by(row.country))}
