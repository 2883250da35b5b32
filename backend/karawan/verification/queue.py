"""Choosing what a reviewer hears next.

Each source finds and locks one recording. A lateral join walks its left side in order, and stops at
the first row that it yields, so a claim costs the same however many recordings wait.
"""

import random
import uuid
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Executable, column, func, select, text
from sqlalchemy.orm import Session

from karawan.accounts.models import User
from karawan.recordings.models import Recording
from karawan.taxonomy.models import Dialect
from karawan.verification import leases
from karawan.verification.models import SpeakerTotals
from karawan.verification.planning import opaque

# A speaker is new until this many of their recordings have been heard.
FIRST_TAKES = 3
# Second reviews come last, but for this share of claims, so that a long queue cannot starve them.
SECOND_REVIEW_TURNS = 0.1


def _in_scope(table: str) -> str:
    return f"coalesce({table}.country_code = ANY({opaque('countries', 'text[]')}), true)"


_FREE = f"""
    recording.deleted_at IS NULL AND {_in_scope("recording")}
    AND recording.id <> ALL({opaque("skipped", "uuid[]")})
    AND recording.speaker_id IS DISTINCT FROM (SELECT id FROM speaker WHERE user_id = :reviewer)
    AND NOT EXISTS (
        SELECT FROM lease
        WHERE recording_id = recording.id AND reviewer_id <> :reviewer AND expires_at > now()
    )
"""
_UNHEARD = """
    NOT EXISTS (
        SELECT FROM verdict
        WHERE recording_id = recording.id AND reviewer_id = :reviewer AND decision IS NOT NULL
            AND NOT EXISTS (SELECT FROM verdict AS later WHERE later.replaces_id = verdict.id)
    )
"""
_TAKE = "LIMIT 1 FOR NO KEY UPDATE OF recording SKIP LOCKED"

_OF_NEW_SPEAKERS = f"""
    SELECT chosen.id
    FROM (
        SELECT speaker_id, accepted + rejected + disputed AS heard
        FROM speaker_totals JOIN dialect ON code = dialect_code
        WHERE {_in_scope("dialect")} AND pending > 0 AND accepted + rejected + disputed < {FIRST_TAKES}
        ORDER BY heard
    ) AS newcomer,
    LATERAL (
        SELECT id FROM recording
        WHERE speaker_id = newcomer.speaker_id AND status = 'pending' AND deleted_at IS NULL
        ORDER BY created_at LIMIT {FIRST_TAKES} - heard
    ) AS first_take,
    LATERAL (
        SELECT id FROM recording
        WHERE id = first_take.id AND status = 'pending' AND {_FREE} AND {_UNHEARD} {_TAKE}
    ) AS chosen
    LIMIT 1
"""
_OF_THE_LEAST_VERIFIED = f"""
    SELECT chosen.id
    FROM (
        SELECT code FROM speaker_totals JOIN dialect ON code = dialect_code
        WHERE {_in_scope("dialect")}
        GROUP BY code ORDER BY sum(accepted_ms)
    ) AS neediest,
    LATERAL (
        SELECT speaker_id FROM speaker_totals
        WHERE dialect_code = neediest.code AND pending > 0 ORDER BY accepted_ms
    ) AS voice,
    LATERAL (
        SELECT id FROM recording
        WHERE speaker_id = voice.speaker_id AND status = 'pending' AND {_FREE} AND {_UNHEARD}
        ORDER BY created_at {_TAKE}
    ) AS chosen
    LIMIT 1
"""
# Locking the second review too makes PostgreSQL notice if another reviewer has just done it.
_FOR_SECOND_REVIEW = f"""
    SELECT chosen.id
    FROM second_review,
    LATERAL (SELECT id FROM recording WHERE id = second_review.recording_id AND {_FREE} {_TAKE}) AS chosen
    WHERE {_in_scope("second_review")} AND first_reviewer_id IS DISTINCT FROM :reviewer
    LIMIT 1 FOR UPDATE OF second_review SKIP LOCKED
"""
_DISPUTED = f"SELECT id FROM recording WHERE status = 'disputed' AND {_FREE} ORDER BY created_at {_TAKE}"


def _leasing(*sources: str) -> Executable:
    """Return one statement that leases and loads the recording of the first source that has one.

    Its transaction does not wait for the disk, since a lease that a crash loses is only claimed again.
    """
    found = " UNION ALL ".join(f"SELECT id FROM ({source}) AS source" for source in sources)
    statement = text(f"""
        WITH found AS ({found} LIMIT 1), granted AS ({leases.GRANT})
        SELECT recording.*, dialect_code, EXISTS (SELECT FROM granted) AS is_granted,
            set_config('synchronous_commit', 'off', true)
        FROM found JOIN recording USING (id) JOIN speaker ON speaker.id = speaker_id
    """)
    return select(Recording, column("dialect_code"), column("is_granted")).from_statement(statement)


_USUAL = _leasing(_OF_NEW_SPEAKERS, _OF_THE_LEAST_VERIFIED, _FOR_SECOND_REVIEW)
_SECOND_REVIEWS_EARLY = _leasing(_OF_NEW_SPEAKERS, _FOR_SECOND_REVIEW, _OF_THE_LEAST_VERIFIED)
_FOR_THE_LEAD = _leasing(_DISPUTED)


class Assignment(NamedTuple):
    recording: Recording
    dialect_code: str


def claim(
    session: Session, reviewer: User, count: int = 1, skipping: Collection[uuid.UUID] = ()
) -> list[Assignment]:
    """Lease the next recordings. Those that `reviewer` holds come again, unless they are skipped."""
    statement = _SECOND_REVIEWS_EARLY if random.random() < SECOND_REVIEW_TURNS else _USUAL
    return _claim(session, statement, reviewer, count, skipping)


def claim_disputed(
    session: Session, lead: User, count: int = 1, skipping: Collection[uuid.UUID] = ()
) -> list[Assignment]:
    """Lease the oldest recordings on which reviewers were unsure or disagreed."""
    return _claim(session, _FOR_THE_LEAD, lead, count, skipping)


def backlog(session: Session, countries: Collection[str] | None) -> tuple[int, int]:
    """Count the recordings that wait for a verdict, and those that wait for a lead."""
    query = select(func.sum(SpeakerTotals.pending), func.sum(SpeakerTotals.disputed))
    if countries is not None:
        query = query.join(Dialect).where(Dialect.country_code.in_(countries))
    pending, disputed = session.execute(query).one()
    return int(pending or 0), int(disputed or 0)


def _claim(
    session: Session, statement: Executable, reviewer: User, count: int, skipping: Collection[uuid.UUID]
) -> list[Assignment]:
    claimed: list[Assignment] = []
    skipped = list(skipping)
    values = {"reviewer": reviewer.id, "countries": reviewer.scope, "skipped": skipped}
    while len(claimed) < count and (found := session.execute(statement, values).first()):
        recording, dialect_code, is_granted = found
        skipped.append(recording.id)
        # A rival may have leased it since the statement took its snapshot.
        if is_granted:
            claimed.append(Assignment(recording, dialect_code))
    return claimed
