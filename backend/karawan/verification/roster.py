"""A lead's view of their speakers, and what a lead can do about one."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

from sqlalchemy import Float, Select, cast, delete, func, select, true, update
from sqlalchemy.orm import Session

from karawan.accounts import audit
from karawan.accounts.models import Role, Speaker, User
from karawan.arabic import forms
from karawan.core.database import now
from karawan.errors import N_, NotFound
from karawan.recordings import uploads
from karawan.recordings.models import Recording, Status
from karawan.taxonomy.models import Dialect
from karawan.verification import ledger, verdicts
from karawan.verification.models import Lease, SecondReview, SpeakerTotals, Verdict
from karawan.verification.status import outcome_of, standing

PAGE_SIZE = 25
# Main reasons come from a speaker's latest rejections, so that a mended fault drops out of them.
LATEST_REJECTIONS = 20

Row = TypeVar("Row")


class Order(StrEnum):
    NEWEST = "newest"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    WAITING = "waiting"


_REJECTION_RATE = cast(100 * SpeakerTotals.rejected, Float) / func.nullif(
    SpeakerTotals.accepted + SpeakerTotals.rejected, 0
)
_ORDERS = {
    Order.NEWEST: Speaker.created_at,
    Order.ACCEPTED: SpeakerTotals.accepted_ms,
    Order.REJECTED: _REJECTION_RATE,
    Order.WAITING: SpeakerTotals.pending,
}


@dataclass(frozen=True)
class Member:
    speaker: Speaker
    totals: SpeakerTotals
    rejected_percent: float | None
    # Each reason with its count, the commonest first.
    main_reasons: list[tuple[str, int]]


@dataclass(frozen=True)
class Take:
    recording: Recording
    reasons: list[str]
    verdicts: list[Verdict]


def get(session: Session, lead: User, speaker_id: uuid.UUID) -> Speaker:
    """Return a speaker to the leads of their country. To others they do not exist."""
    speaker = session.get(Speaker, speaker_id)
    if speaker is None or not lead.acts_in(speaker.dialect.country_code):
        raise NotFound("There is no such speaker.")
    return speaker


def members(
    session: Session, lead: User, order: Order = Order.NEWEST, search: str = "", page: int = 1
) -> tuple[list[Member], bool]:
    """Return a page of speakers, and whether another follows. `search` is part of an alias."""
    query = select(Speaker.id).join(SpeakerTotals)
    if lead.scope is not None:
        query = query.where(
            Speaker.dialect_code.in_(select(Dialect.code).where(Dialect.country_code.in_(lead.scope)))
        )
    if search := forms.display(search):
        query = query.where(Speaker.alias.icontains(search, autoescape=True))
    query = query.order_by(_ORDERS[order].desc().nulls_last(), Speaker.id)
    ids = session.scalars(_page(query, page)).all()
    return _members(session, ids[:PAGE_SIZE]), len(ids) > PAGE_SIZE


def member(session: Session, speaker: Speaker) -> Member:
    return _members(session, [speaker.id])[0]


def takes(
    session: Session, speaker: Speaker, status: Status | None = None, page: int = 1
) -> tuple[list[Take], bool]:
    """Return a page of a speaker's recordings, the latest first, and whether another follows."""
    statuses = [status] if status else set(Status) - {Status.PROCESSING, Status.BROKEN}
    query = select(Recording).filter_by(speaker_id=speaker.id, deleted_at=None)
    query = query.where(Recording.status.in_(statuses)).order_by(Recording.created_at.desc(), Recording.id)
    found = session.scalars(_page(query, page)).all()
    histories = ledger.histories(session, [recording.id for recording in found])
    listed = [Take(r, outcome_of(histories[r.id]).reasons, standing(histories[r.id])) for r in found]
    return listed[:PAGE_SIZE], len(found) > PAGE_SIZE


def set_paused(session: Session, lead: User, speaker: Speaker, paused: bool) -> None:
    speaker.paused_at = now() if paused else None
    action = N_("Paused a speaker") if paused else N_("Let a speaker record again")
    audit.record(session, lead, action, speaker=str(speaker.id))


def correct_dialect(session: Session, lead: User, speaker: Speaker, dialect: Dialect) -> None:
    """Change a speaker's dialect. To move them abroad takes a lead of both countries, or an admin."""
    lead.require_country(dialect.country_code)
    before, country = speaker.dialect, dialect.country_code
    if country != before.country_code:
        uploads.hold(session, speaker.id)
        theirs = Recording.speaker_id == speaker.id
        session.execute(update(Recording).where(theirs).values(country_code=country))
        ids = select(Recording.id).where(theirs)
        session.execute(
            update(SecondReview).where(SecondReview.recording_id.in_(ids)).values(country_code=country)
        )
        session.execute(delete(Lease).where(Lease.recording_id.in_(ids)))
        if speaker.user and speaker.user.role is Role.VOLUNTEER:
            speaker.user.countries = [country]
    speaker.dialect = dialect
    change = {"before": before.code, "after": dialect.code}
    audit.record(session, lead, N_("Corrected a speaker's dialect"), speaker=str(speaker.id), **change)


def _page(query: Select[Row], page: int) -> Select[Row]:
    """Take one row too many, which tells whether another page follows."""
    return query.offset((page - 1) * PAGE_SIZE).limit(PAGE_SIZE + 1)


def _members(session: Session, speaker_ids: Sequence[uuid.UUID]) -> list[Member]:
    reasons = _main_reasons(session, speaker_ids)
    query = select(Speaker, SpeakerTotals, _REJECTION_RATE).join(SpeakerTotals)
    found = {
        speaker.id: Member(speaker, totals, rate, reasons[speaker.id].most_common(3))
        for speaker, totals, rate in session.execute(query.where(Speaker.id.in_(speaker_ids)))
    }
    return [found[speaker_id] for speaker_id in speaker_ids if speaker_id in found]


def _main_reasons(session: Session, speaker_ids: Sequence[uuid.UUID]) -> defaultdict[uuid.UUID, Counter[str]]:
    latest = (
        select(Recording.id)
        .where(Recording.speaker_id == Speaker.id, Recording.status == Status.REJECTED)
        .where(Recording.deleted_at.is_(None))
        .order_by(Recording.created_at.desc())
        .limit(LATEST_REJECTIONS)
        .lateral()
    )
    query = select(latest.c.id, Speaker.id).select_from(Speaker).join(latest, true())
    speaker_of = dict(session.execute(query.where(Speaker.id.in_(speaker_ids))).all())
    counts: defaultdict[uuid.UUID, Counter[str]] = defaultdict(Counter)
    for recording_id, reasons in verdicts.rejection_reasons(session, list(speaker_of)).items():
        counts[speaker_of[recording_id]].update(reasons)
    return counts
