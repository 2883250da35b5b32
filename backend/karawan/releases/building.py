"""Freezing the accepted recordings into a release."""

import uuid
from collections import Counter, defaultdict

from sqlalchemy import func, insert, select
from sqlalchemy.orm import Session

from karawan.accounts.models import Consent, ConsentForm
from karawan.core.database import now, take_turn
from karawan.core.storage import Storage
from karawan.errors import Conflict, Unavailable
from karawan.prompts.models import Prompt
from karawan.recordings import files
from karawan.recordings.models import Corpus, Recording, Status
from karawan.releases import splitting
from karawan.releases.models import Exclusion, Release, ReleaseItem, SpeakerSplit, Split, Subset
from karawan.taxonomy import licences
from karawan.taxonomy.models import Variety


def build(session: Session, storage: Storage, release: Release) -> None:
    """Freeze and publish. It is one transaction, so the release appears whole or not at all."""
    take_turn(session, "releases")
    rows = session.execute(
        select(Recording, func.coalesce(Corpus.licence, ConsentForm.licence), Prompt.domain_code)
        .outerjoin(Corpus)
        .outerjoin(Consent, Consent.id == Recording.consent_id)
        .outerjoin(ConsentForm)
        .outerjoin(Prompt)
        .where(Recording.deleted_at.is_(None))
    ).all()
    kept, left_out = [], []
    for recording, licence, domain in rows:
        if recording.status is not Status.ACCEPTED:
            left_out.append({"recording_id": recording.id, "reason": recording.status.value})
        elif not licences.allows(licence, release.licence):
            left_out.append({"recording_id": recording.id, "reason": "licence"})
        else:
            kept.append((recording, licence, domain))
    if not kept:
        raise Conflict("There are no accepted recordings to release.")
    splits = _assign_splits(session, [recording for recording, *_ in kept])
    for recording, licence, domain in kept:
        if files.checksum(storage.get(recording.audio_key or "")) != recording.audio_sha256:
            raise Unavailable("The audio of recording %(id)s is missing or damaged.", id=recording.id)
        session.add(
            ReleaseItem(
                release_id=release.id,
                recording_id=recording.id,
                speaker_id=recording.speaker_id,
                text=recording.transcript,
                country=recording.country_code,
                dialect=recording.speaker.dialect_code,
                variety=recording.variety,
                domain=domain,
                subset=Subset.DIALECTAL if recording.variety is Variety.DIALECT else Subset.ACCENTED,
                split=splits[recording.speaker_id],
                licence=licence,
                audio_key=recording.audio_key,
                sha256=recording.audio_sha256,
                sample_count=recording.sample_count,
            )
        )
    if left_out:
        session.execute(insert(Exclusion).values(release_id=release.id), left_out)
    release.published_at = now()


def _assign_splits(session: Session, recordings: list[Recording]) -> dict[uuid.UUID, Split]:
    earlier = {row.speaker_id: row.split for row in session.scalars(select(SpeakerSplit))}
    countries: dict[str, Counter[uuid.UUID]] = defaultdict(Counter)
    for recording in recordings:
        countries[recording.country_code][recording.speaker_id] += recording.duration_ms
    splits: dict[uuid.UUID, Split] = {}
    for durations in countries.values():
        splits |= splitting.assign(durations, earlier)
    session.add_all(
        SpeakerSplit(speaker_id=each, split=splits[each]) for each in splits.keys() - earlier.keys()
    )
    return splits
