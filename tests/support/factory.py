"""Making committed rows, with their audio, in a line each."""

import io
import itertools
import json

import numpy as np
import soundfile

from karawan.accounts import consent, speakers, tokens, users
from karawan.accounts.models import Role, TokenKind
from karawan.arabic import forms
from karawan.prompts.models import Batch, Prompt, PromptDialect, PromptStatus
from karawan.recordings import files
from karawan.recordings.models import Recording
from karawan.taxonomy import dialects
from karawan.taxonomy.models import Variety
from karawan.verification import verdicts


def wav(seconds=1.0, seed=0, rate=16_000):
    """Return a hum with some noise on it. Each seed gives other bytes."""
    time = np.arange(round(seconds * rate)) / rate
    samples = 0.3 * np.sin(2 * np.pi * 220 * time) + np.random.default_rng(seed).normal(0, 0.01, len(time))
    file = io.BytesIO()
    soundfile.write(file, samples, rate, format="WAV", subtype="PCM_16")
    return file.getvalue()


def write_corpus(folder, speakers, first_seed=0):
    """Write a manifest and its audio, with one short clip for each item of `speakers`."""
    folder.mkdir(exist_ok=True)
    lines = []
    for number, speaker in enumerate(speakers, first_seed):
        (folder / f"{number}.wav").write_bytes(wav(0.3, seed=number))
        lines.append({"audio_filepath": f"{number}.wav", "text": "صَبَاح الخير", "speaker_id": speaker})
    (folder / "manifest.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return folder


class Factory:
    def __init__(self, context):
        self.context = context
        self.numbers = itertools.count(1)

    def user(self, role="volunteer", country="EG"):
        with self.context.transaction() as session:
            return users.create(session, f"{role}-{next(self.numbers)}", Role(role), [country])

    def token(self, user, kind="api"):
        with self.context.transaction() as session:
            return tokens.issue(session, user, TokenKind(kind))

    def speaker(self, dialect="EG", *, role="volunteer", gender=None, age_group=None):
        """Make a speaker who has consented. `speaker.user` is their account."""
        user = self.user(role, dialect[:2])
        with self.context.transaction() as session:
            profile = speakers.Profile(dialects.get(session, dialect), gender, age_group)
            speaker = speakers.create(session, profile, user=session.merge(user))
            consent.give(session, speaker, consent.current_form(session).version)
            return speaker

    def prompt(self, text=None, dialect="EG", variety="dialect", status="approved", **columns):
        text, variety = text or self.sentence(), Variety(variety)
        with self.context.transaction() as session:
            batch = Batch(dialect_code=dialect, variety=variety, source="test")
            session.add(batch)
            session.flush()
            prompt = Prompt(
                batch_id=batch.id,
                text=text,
                duplicate_key=forms.duplicate_key(text),
                variety=variety,
                status=PromptStatus(status),
                **columns,
            )
            session.add(prompt)
            session.flush()
            if variety is Variety.DIALECT:
                session.add(PromptDialect(prompt_id=prompt.id, dialect_code=dialect))
            return prompt

    def recording(
        self, speaker, *, accepted=False, seconds=1.0, audio=None, text=None, prompt=None, variety=None
    ):
        """Make a processed recording that waits for review, or one that is accepted."""
        audio = audio or wav(seconds, seed=next(self.numbers))
        text = text or (prompt.text if prompt else self.sentence())
        with self.context.transaction() as session:
            recording = Recording(
                speaker_id=speaker.id,
                country_code=speaker.dialect_code[:2],
                variety=Variety(variety or (prompt.variety if prompt else "dialect")),
                prompt_id=prompt and prompt.id,
                consent_id=consent.latest(session, speaker).id,
                shown_text=text,
                transcript=forms.transcript(text),
                original_key=files.original_key(speaker.id, files.checksum(audio)),
                original_sha256=files.checksum(audio),
            )
            self.context.storage.put(recording.original_key, audio)
            files.attach(self.context.storage, recording, files.derive(audio))
            session.add(recording)
            session.flush()
            if accepted:
                verdicts.accept_as_verified(session, [recording])
            return recording

    def sentence(self):
        word = str(next(self.numbers)).translate(str.maketrans("0123456789", "بتجدرسعفكم"))
        return f"هذه جملة للتجربة عن ال{word}"
