"""Which recordings a release takes, into which subset, and why it leaves the others out."""

import uuid
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Row, Select, case, func, select
from sqlalchemy.orm import Session

from karawan.accounts.models import Consent, ConsentForm, Speaker
from karawan.errors import N_
from karawan.prompts.models import Batch, Objection, Prompt
from karawan.recordings.models import Corpus, Recording, Status
from karawan.releases.models import Release, Subset
from karawan.taxonomy import licences
from karawan.taxonomy.models import Dialect, Variety
from karawan.verification import verdicts

EXCLUSIONS = {
    "deleted": N_("Deleted by its speaker"),
    "processing": N_("Still being processed"),
    "broken": N_("Its file is not usable audio"),
    "pending": N_("Not yet reviewed"),
    "disputed": N_("Its reviewers have not agreed"),
    "rejected": N_("Rejected in review"),
    "other_voices": N_("Another voice is heard, which gave no consent"),
    "licence": N_("Its consent or its corpus's licence does not allow it"),
    "text_licence": N_("Its sentence's licence does not allow it"),
    "unfit_text": N_("Its sentence was rejected as offensive, or as holding personal data"),
    "duplicate_audio": N_("The same audio is here under another speaker"),
    "train_text": N_("In train, with a sentence that is in dev or test"),
}

# The columns of a `ReleaseItem`, by name.
Draft = dict[str, Any]


@dataclass
class Selection:
    kept: list[Draft] = field(default_factory=list)
    left_out: list[Draft] = field(default_factory=list)

    def leave_out(self, draft: Draft, reason: str) -> None:
        ids = {name: draft[name] for name in ("recording_id", "speaker_id")}
        self.left_out.append(ids | {"reason": reason})


def select_for(session: Session, release: Release) -> Selection:
    """Put every recording of the campaign either among the kept or among the left out."""
    rows = session.execute(_candidates()).all()
    rejected = [row.recording_id for row in rows if row.status is Status.REJECTED]
    rejections = verdicts.rejection_reasons(session, rejected)
    synthesis = _synthesis_wishes(session)
    selection, first_copies = Selection(), dict[str, str]()
    for row in rows:
        draft, reasons = row._asdict(), rejections.get(row.recording_id, [])
        del draft["status"], draft["is_deleted"], draft["is_unfit"]
        if exclusion := _exclusion(row, reasons, release):
            selection.leave_out(draft, exclusion)
        # Each speaker's files lie in their own folder, so a second key means a second speaker.
        elif first_copies.setdefault(row.sha256, row.audio_key) != row.audio_key:
            selection.leave_out(draft, "duplicate_audio")
        else:
            draft["subset"], draft["noise_reasons"] = _subset(row), reasons
            draft["allows_synthesis"] = row.source is None and synthesis.get(row.speaker_id, False)
            selection.kept.append(draft)
    return selection


def _exclusion(row: Row[*tuple[Any, ...]], rejection: Collection[str], release: Release) -> str | None:
    if row.is_deleted:
        return "deleted"
    if row.status is not Status.ACCEPTED:
        if not rejection or not all(reason.startswith("unclear.") for reason in rejection):
            return str(row.status)
        if "unclear.speakers" in rejection and not release.other_voices:
            return "other_voices"
    if not (row.licence and licences.allows(row.licence, release.licence)):
        return "licence"
    if row.text_licence and not licences.allows(row.text_licence, release.licence):
        return "text_licence"
    return "unfit_text" if row.is_unfit else None


def _subset(row: Row[*tuple[Any, ...]]) -> Subset:
    if row.status is Status.REJECTED:
        return Subset.NOISE
    return Subset.DIALECTAL if row.variety is Variety.DIALECT else Subset.ACCENTED


def _synthesis_wishes(session: Session) -> dict[uuid.UUID, bool]:
    """Return each speaker's latest answer, which covers all of their recordings."""
    oldest_first = select(Consent.speaker_id, Consent.allows_synthesis).order_by(Consent.id)
    return dict(session.execute(oldest_first).all())


def _candidates() -> Select[*tuple[Any, ...]]:
    return (
        select(
            Recording.id.label("recording_id"),
            Recording.speaker_id,
            Recording.status,
            Recording.deleted_at.is_not(None).label("is_deleted"),
            Prompt.rejection_reason.in_([Objection.OFFENSIVE, Objection.PERSONAL_DATA]).label("is_unfit"),
            Recording.transcript.label("text"),
            Recording.variety,
            Recording.audio_key,
            Recording.audio_sha256.label("sha256"),
            Recording.sample_count,
            Recording.original_key,
            Recording.original_sha256,
            Recording.trim_start_ms,
            Recording.trim_end_ms,
            Dialect.country_code.label("country"),
            Dialect.code.label("dialect"),
            Speaker.gender,
            Speaker.age_group,
            Prompt.domain_code.label("domain"),
            func.coalesce(Corpus.licence, ConsentForm.licence).label("licence"),
            ConsentForm.version.label("consent_version"),
            Corpus.name.label("source"),
            # The source of the team's own text may be the name of a private chat.
            case((Batch.licence.is_not(None), Batch.source)).label("text_source"),
            Batch.licence.label("text_licence"),
        )
        .join(Speaker, Speaker.id == Recording.speaker_id)
        .join(Dialect, Dialect.code == Speaker.dialect_code)
        .outerjoin(Corpus, Corpus.id == Recording.corpus_id)
        .outerjoin(Consent, Consent.id == Recording.consent_id)
        .outerjoin(ConsentForm, ConsentForm.version == Consent.form_version)
        .outerjoin(Prompt, Prompt.id == Recording.prompt_id)
        .outerjoin(Batch, Batch.id == Prompt.batch_id)
        .order_by(Recording.created_at, Recording.id)
    )
