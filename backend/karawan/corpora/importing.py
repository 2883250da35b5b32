"""Turning a corpus's clips into recordings, one speaker at a time."""

import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from os import cpu_count

from sqlalchemy import select
from sqlalchemy.orm import Session

from karawan.accounts import speakers, tokens
from karawan.accounts.models import FormerSpeaker, Speaker, Tombstone
from karawan.arabic import forms
from karawan.audio import decoding
from karawan.core.database import take_turn
from karawan.core.storage import Storage
from karawan.corpora.reading import Clip, Listing
from karawan.errors import Conflict, UserError
from karawan.recordings import files
from karawan.recordings.models import Corpus, Recording
from karawan.taxonomy.models import Dialect, Variety
from karawan.verification import verdicts

_CLIPS_PER_STEP = 200


@dataclass(frozen=True)
class Terms:
    """What the person importing says about the whole corpus."""

    name: str
    licence: str
    dialect: Dialect
    variety: Variety
    verified: bool


@dataclass(frozen=True)
class Step:
    """Clips of one speaker, to import in one transaction."""

    source_hash: str
    profile: speakers.Profile
    clips: Sequence[Clip]


@dataclass
class Tally:
    imported: int = 0
    already_here: int = 0
    withdrawn: int = 0
    problems: list[str] = field(default_factory=list)


def plan(listing: Listing, terms: Terms) -> Iterator[Step]:
    by_speaker: dict[str, list[Clip]] = {}
    for clip in listing.clips:
        by_speaker.setdefault(clip.speaker, []).append(clip)
    namespace = "Common Voice" if listing.is_common_voice else terms.name
    for name, clips in by_speaker.items():
        profile = speakers.Profile(
            terms.dialect,
            gender=next((clip.gender for clip in clips if clip.gender), None),
            age_group=next((clip.age_group for clip in clips if clip.age_group), None),
        )
        for start in range(0, len(clips), _CLIPS_PER_STEP):
            yield Step(tokens.hashed(f"{namespace}\n{name}"), profile, clips[start : start + _CLIPS_PER_STEP])


def import_step(session: Session, storage: Storage, terms: Terms, step: Step, tally: Tally) -> None:
    """Import the clips whose audio is new, and count each clip in `tally`."""
    take_turn(session, "corpus import")
    clips = _by_checksum(step.clips, tally)
    if session.scalar(select(Tombstone).where(Tombstone.hash.in_([step.source_hash, *clips])).limit(1)):
        tally.withdrawn += len(clips)
        return
    same_audio = select(Recording.original_sha256, Recording.speaker_id).where(
        Recording.original_sha256.in_(clips)
    )
    known = dict(session.execute(same_audio).all())
    tally.already_here += len(known)
    if len(known) == len(clips):
        return

    merged = select(Speaker).join(FormerSpeaker).where(FormerSpeaker.source_hash == step.source_hash)
    stayed = session.scalar(merged)
    found = stayed or _find_speaker(session, step, list(known.values()))
    speaker = found or speakers.create(session, step.profile, source_hash=step.source_hash)
    # A merge has settled the dialect already.
    if not stayed and speaker.dialect_code != terms.dialect.code:
        raise Conflict(
            "The speaker of %(file)s is already here with the dialect %(dialect)s. "
            "If this is another corpus, give it a name of its own.",
            file=step.clips[0].path.name,
            dialect=speaker.dialect_code,
        )
    corpus = _corpus(session, terms)

    def bring_in(sha256: str) -> Recording | None:
        clip = clips[sha256]
        try:
            original = decoding.read(clip.path)
            derived = files.derive(original)
        except (OSError, UserError) as error:
            tally.problems.append(f"{clip.path}: {error}")
            return None
        recording = Recording(
            speaker_id=speaker.id,
            country_code=speaker.dialect.country_code,
            variety=terms.variety,
            corpus_id=corpus.id,
            shown_text=clip.text,
            transcript=forms.transcript(clip.text),
            original_key=files.original_key(speaker.id, sha256),
            original_sha256=sha256,
        )
        storage.put(recording.original_key, original)
        files.attach(storage, recording, derived)
        return recording

    with ThreadPoolExecutor(cpu_count()) as pool:
        recordings = [each for each in pool.map(bring_in, [s for s in clips if s not in known]) if each]
    if not recordings and not found:
        session.delete(speaker)
    session.add_all(recordings)
    session.flush()
    if terms.verified:
        verdicts.accept_as_verified(session, recordings)
    tally.imported += len(recordings)


def _by_checksum(clips: Sequence[Clip], tally: Tally) -> dict[str, Clip]:
    readable: dict[str, Clip] = {}
    for clip in clips:
        try:
            if not clip.path.is_file():
                raise FileNotFoundError("The file is missing.")
            sha256 = files.checksum(decoding.read(clip.path))
        except (OSError, UserError) as error:
            tally.problems.append(f"{clip.path}: {error}")
        else:
            tally.already_here += readable.setdefault(sha256, clip) is not clip
    return readable


def _find_speaker(session: Session, step: Step, owners_of_known_audio: list[uuid.UUID]) -> Speaker | None:
    """Find the speaker by their id in the corpus or, should it have been renamed, by their audio.

    One voice under two ids could end up on both sides of a split.
    """
    by_name = session.scalar(select(Speaker).where(Speaker.source_hash == step.source_hash))
    return by_name or session.scalar(select(Speaker).where(Speaker.id.in_(owners_of_known_audio)).limit(1))


def _corpus(session: Session, terms: Terms) -> Corpus:
    corpus = session.scalar(select(Corpus).filter_by(name=terms.name, licence=terms.licence))
    if corpus is None:
        corpus = Corpus(name=terms.name, licence=terms.licence)
        session.add(corpus)
        session.flush()
    return corpus
