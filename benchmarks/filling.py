"""Fill the empty campaign in KARAWAN_DATA_DIR with made-up rows, at a multiple of the paper's scale.

Scale 1 is 39,000 recordings, about 72 hours, 275 speakers and 18,000 prompts. The recordings share
a few dozen synthetic audio files, so that a large campaign takes little disk.
"""

import argparse
import itertools
import random
import uuid
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from sqlalchemy import insert, select, text
from sqlalchemy.orm import Session

from karawan.accounts import names, users
from karawan.accounts.models import AgeGroup, Consent, Gender, Role, Speaker, User
from karawan.arabic import forms
from karawan.core.context import Context
from karawan.core.database import copy_rows, now
from karawan.core.settings import Settings
from karawan.prompts.models import Batch, Prompt, PromptDialect, PromptStatus
from karawan.recordings import files
from karawan.recordings.models import Recording, Status
from karawan.runtime.startup import open_campaign
from karawan.taxonomy import dialects
from karawan.taxonomy.models import Domain, Variety
from karawan.verification.models import Decision, Verdict
from karawan.verification.reasons import REASONS
from tests.support.factory import wav

RECORDINGS, SPEAKERS, PROMPTS = 39_000, 275, 18_000

# Roughly each country's share of the paper's utterances, in percent.
_SHARES = {
    "YE": 25,
    "SA": 21,
    "SY": 15,
    "JO": 9,
    "PS": 7,
    "EG": 6,
    "TN": 5,
    "AE": 4,
    "DZ": 3,
    "MA": 3,
    "SD": 2,
}
_LETTERS = "ابتثجحخدذرزسشصضطظعغفقكلمنهوي"

Row = dict[str, Any]


def fill(context: Context, scale: float = 1, waiting: float = 0.15, *, own_files: bool = False) -> None:
    """`waiting` is the share of recordings that have no verdict. Each country gets a `lead-XX` user.

    With `own_files`, each recording has a file and a checksum of its own, and that file holds a few samples.
    """
    rng = random.Random(0)
    with context.transaction() as session:
        if session.scalar(select(Speaker.id).limit(1)) or session.scalar(select(Prompt.id).limit(1)):
            raise SystemExit("This campaign has data in it. Point KARAWAN_DATA_DIR at a new folder.")
        leads = {code: users.create(session, f"lead-{code}", Role.LEAD, [code]).id for code in _SHARES}
        speakers = _add_speakers(session, rng, max(round(SPEAKERS * scale), 1))
        prompts = _add_prompts(session, rng, max(round(PROMPTS * scale), 200))
        rows = _recordings(rng, speakers, prompts, _audio(context), round(RECORDINGS * scale), waiting)
    while chunk := list(itertools.islice(rows, 10_000)):
        if own_files:
            _give_own_files(context, chunk)
        with context.transaction() as session:
            _insert(session, Recording, chunk)
            judged = [row for row in chunk if row["status"] is not Status.PENDING]
            _insert(session, Verdict, [_verdict(rng, row, leads) for row in judged])
    settle(context)


def settle(context: Context) -> None:
    """Do at once what autovacuum would do in a campaign that had grown over months."""
    with context.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.execute(text("VACUUM ANALYZE"))


def sentences(rng: random.Random) -> Iterator[str]:
    """Yield made-up sentences of about nine words, whose words follow Zipf's law."""
    vocabulary = ["".join(rng.choices(_LETTERS, k=rng.randint(2, 7))) for _ in range(60_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    while True:
        yield " ".join(rng.choices(vocabulary, cum_weights=weights, k=rng.randint(5, 13)))


def _countries(rng: random.Random, count: int) -> list[str]:
    return rng.choices(list(_SHARES), list(_SHARES.values()), k=count)


def _insert(session: Session, model: Any, rows: list[Row]) -> None:
    if rows:
        copy_rows(session, model, rows[0], (list(row.values()) for row in rows))


def _new_ids(session: Session, model: Any, rows: list[Row]) -> list[int]:
    return list(session.scalars(insert(model).returning(model.id, sort_by_parameter_order=True), rows))


def _add_speakers(session: Session, rng: random.Random, count: int) -> list[Row]:
    codes = {country: [each.code for each in dialects.listed(session, [country])] for country in _SHARES}
    countries = _countries(rng, count)
    accounts = [
        {"name": f"volunteer-{n}", "role": Role.VOLUNTEER, "countries": [c]} for n, c in enumerate(countries)
    ]
    speakers = [
        {
            "id": uuid.UUID(int=rng.getrandbits(128)),
            "user_id": user_id,
            "alias": names.new_alias(),
            "dialect_code": rng.choice(codes[country][1:] or codes[country]),
            "gender": rng.choices([Gender.MALE, Gender.FEMALE], [160, 115])[0],
            "age_group": rng.choices(list(AgeGroup), [2, 10, 5, 3, 1, 1])[0],
        }
        for user_id, country in zip(_new_ids(session, User, accounts), countries, strict=True)
    ]
    session.execute(insert(Speaker), speakers)
    consents = _new_ids(
        session, Consent, [{"speaker_id": each["id"], "form_version": 1} for each in speakers]
    )
    return [each | {"consent_id": given} for each, given in zip(speakers, consents, strict=True)]


def _add_prompts(session: Session, rng: random.Random, count: int) -> dict[str, list[Row]]:
    """Return the prompts by country, with the formal ones under "msa"."""
    domains = session.scalars(select(Domain.code).order_by(Domain.position)).all()
    weights = [20] + [1] * (len(domains) - 1)
    unique = {}
    for sentence in sentences(rng):
        unique[forms.duplicate_key(sentence)] = sentence
        if len(unique) == count:
            break
    pools = itertools.chain(["msa"] * (count // 50), _SHARES, _countries(rng, count))
    by_pool: dict[str, list[Row]] = defaultdict(list)
    for (key, sentence), pool in zip(unique.items(), pools, strict=False):
        by_pool[pool].append(
            {"text": sentence, "duplicate_key": key, "domain_code": rng.choices(domains, weights)[0]}
        )
    for pool, rows in by_pool.items():
        variety, dialect = (Variety.MSA, "SA") if pool == "msa" else (Variety.DIALECT, pool)
        (batch_id,) = _new_ids(
            session, Batch, [{"dialect_code": dialect, "variety": variety, "source": "made up"}]
        )
        for row in rows:
            row |= {"batch_id": batch_id, "variety": variety, "status": PromptStatus.APPROVED}
        _insert(session, Prompt, rows)
        ids = session.scalars(select(Prompt.id).filter_by(batch_id=batch_id).order_by(Prompt.id))
        for row, prompt_id in zip(rows, ids, strict=True):
            row["id"] = prompt_id
        if variety is Variety.DIALECT:
            _insert(session, PromptDialect, [{"prompt_id": row["id"], "dialect_code": pool} for row in rows])
    return by_pool


def _audio(context: Context) -> list[Row]:
    """Store clips of 2 to 11.3 s, and return the columns that describe each."""
    clips = []
    for number in range(32):
        original = wav(2 + 0.3 * number, seed=number)
        derived = files.derive(original)
        clip = {
            "original_key": f"made-up/{number}.original",
            "original_sha256": files.checksum(original),
            "audio_key": f"made-up/{number}.flac",
            "audio_sha256": files.checksum(derived.flac),
            "codec": derived.codec,
            "sample_count": derived.sample_count,
            "duration_ms": derived.duration_ms,
            "trim_start_ms": 0,
            "flags": [],
            "measures": "{}",
        }
        context.storage.put(clip["original_key"], original)
        context.storage.put(clip["audio_key"], derived.flac)
        clips.append(clip)
    return clips


def _give_own_files(context: Context, recordings: list[Row]) -> None:
    """The files are written past the storage, which would sync each one."""
    blank = files.derive(wav(0.01)).flac
    for row in recordings:
        # A FLAC file's header ends with 16 bytes of checksum, which decoders leave alone.
        flac = blank[:26] + row["id"].bytes + blank[42:]
        sha256 = files.checksum(flac)
        key = f"{files.speaker_folder(row['speaker_id'])}/{sha256}.flac"
        row |= {"original_key": key, "original_sha256": sha256, "audio_key": key, "audio_sha256": sha256}
        path = context.settings.data_dir / "files" / key
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(flac)


def _recordings(
    rng: random.Random,
    speakers: list[Row],
    prompts: dict[str, list[Row]],
    clips: list[Row],
    count: int,
    waiting: float,
) -> Iterator[Row]:
    # A few speakers record most of any campaign.
    zeal = [rng.lognormvariate(0, 1) for _ in speakers]
    start = now() - timedelta(days=450)
    for number, speaker in enumerate(rng.choices(speakers, zeal, k=count)):
        country = speaker["dialect_code"][:2]
        prompt = rng.choice(prompts["msa" if rng.random() < 0.06 else country])
        judged = Status.ACCEPTED if rng.random() < 0.88 else Status.REJECTED
        yield rng.choice(clips) | {
            "id": uuid.UUID(int=rng.getrandbits(128)),
            "speaker_id": speaker["id"],
            "consent_id": speaker["consent_id"],
            "country_code": country,
            "prompt_id": prompt["id"],
            "variety": prompt["variety"],
            "shown_text": prompt["text"],
            "transcript": prompt["text"],
            "status": Status.PENDING if number >= count * (1 - waiting) else judged,
            "created_at": start + timedelta(days=450) * number / count,
        }


def _verdict(rng: random.Random, recording: Row, leads: dict[str, int]) -> Row:
    accepted = recording["status"] is Status.ACCEPTED
    return {
        "recording_id": recording["id"],
        "reviewer_id": leads[recording["country_code"]],
        "decision": Decision.ACCEPT if accepted else Decision.REJECT,
        "reasons": [] if accepted else [rng.choice([reason for reason in REASONS if reason != "other"])],
        "created_at": recording["created_at"],
        "comment": "",
        "quorum": 1,
    } | dict.fromkeys(["is_ruling", "is_second", "is_hasty"], False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="benchmarks/fill", description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument(
        "--waiting", type=float, default=0.15, help="the share of recordings not yet reviewed"
    )
    parser.add_argument("--own-files", action="store_true", help="give each recording a tiny file")
    arguments = parser.parse_args()
    settings = Settings.load()
    if "data_dir" not in settings.model_fields_set:
        parser.error("set KARAWAN_DATA_DIR, so that made-up rows stay out of your real campaign")
    with open_campaign(settings) as opened:
        fill(opened, arguments.scale, arguments.waiting, own_files=arguments.own_files)
