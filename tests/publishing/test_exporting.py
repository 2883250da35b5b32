import hashlib
import subprocess

import pytest
import soundfile
from sqlalchemy import update

from karawan.errors import Conflict, Invalid, Unavailable
from karawan.evaluation.models import Evaluation
from karawan.evaluation.targets import ReleaseSplit
from karawan.publishing import exporting, verifying
from karawan.publishing.formats import FORMATS
from karawan.recordings import files
from karawan.recordings.models import Recording
from karawan.releases.options import CreditOptions
from tests.releases.helpers import contents, cut, export, items, lines, release, voice, withdraw
from tests.support import needs
from tests.support.factory import wav
from tests.support.speech import upload


def test_the_default_layout_and_its_manifest(context, make, tmp_path):
    recording = make.recording(make.speaker("SA-najdi"), accepted=True, seconds=0.5)
    cut(context)
    folder = export(context, tmp_path / "out")
    flac = f"audio/{recording.id}.flac"
    assert set(contents(folder)) == {
        flac,
        *("manifest.jsonl", "README.md", "SHA256SUMS", "croissant.json", "release.json"),
    }
    expected = {
        "id": str(recording.id),
        "audio_filepath": flac,
        "duration": 0.5,
        "text": recording.transcript,
        "speaker_id": str(recording.speaker_id),
        "country": "SA",
        "dialect": "SA-najdi",
        "variety": "dialect",
        "subset": "dialectal",
        "split": "test",
        "sha256": hashlib.sha256((folder / flac).read_bytes()).hexdigest(),
    }
    assert lines(folder)[0].items() >= expected.items()
    sound = soundfile.info(folder / flac)
    assert (sound.format, sound.samplerate, sound.channels, sound.frames) == ("FLAC", 16_000, 1, 8000)
    readme = (folder / "README.md").read_text()
    for heading in ("Splits", "Composition", "Consent", "Licence and terms", "Limits", "Citation"):
        assert f"\n## {heading}\n" in readme
    assert "Saudi Arabia has one speaker, who is in test." in readme
    subprocess.run([needs.program("sha256sum"), "--quiet", "-c", "SHA256SUMS"], cwd=folder, check=True)


def test_every_format_repeats_its_bytes_until_a_withdrawal(context, make, run_jobs, tmp_path):
    leaving, _, _ = voice(make), voice(make), voice(make, variety="msa")
    cut(context)
    first = {name: contents(export(context, tmp_path / name, name)) for name in FORMATS}

    tested = [vars(item) for item in items(context).values() if item.split == "test"]
    for model in ("late/model", "only/claimed"):
        upload(context, ReleaseSplit(release(context)), model, tested, [""] * len(tested))
    run_jobs()
    with context.transaction() as session:
        session.execute(update(Evaluation).filter_by(model="late/model").values(uploaded=False))
        CreditOptions(title="Another name").save(session)
    for name in FORMATS:
        assert contents(export(context, tmp_path / "again" / name, name)) == first[name]
        assert verifying.problems(tmp_path / name) == []

    withdraw(context, leaving)
    readme = (export(context, tmp_path / "revised") / "README.md").read_text()
    for expected in (
        "# Another name 1",
        "- Revision: 1",
        "| late/model | Dialectal speech | 100.0 | 100.0 | 0 |",
    ):
        assert expected in readme
    assert "only/claimed" not in readme


def test_full_rate_audio_keeps_its_rate_and_its_trim(context, make, tmp_path):
    original = wav(1, rate=48_000)
    recording = make.recording(make.speaker(), accepted=True, audio=original)
    trimmed = files.derive(original, 250, 750)
    with context.transaction() as session:
        session.execute(update(Recording).values(trim_start_ms=250, trim_end_ms=750))
        row = session.get_one(Recording, recording.id)
        files.attach(context.storage, row, trimmed)
        row.status = recording.status
    cut(context)
    folder = export(context, tmp_path / "out", full_rate=True)
    (line,) = lines(folder)
    sound = soundfile.info(folder / line["audio_filepath"])
    assert (
        (sound.samplerate, sound.frames) == (line["sampling_rate"], line["num_samples"]) == (48_000, 24_000)
    )
    assert (line["duration"], verifying.problems(folder)) == (0.5, [])


def test_a_failed_export_leaves_nothing_and_harms_nothing(context, make, tmp_path):
    voice(make, *[0.1] * 20)
    damaged = make.recording(make.speaker(), accepted=True, variety="msa")
    cut(context)
    with pytest.raises(Invalid, match="huggingface"):
        export(context, tmp_path / "out", "csv")
    with pytest.raises(Conflict, match="not empty"):
        export(context, tmp_path)
    context.storage.put(damaged.audio_key, b"not the audio")
    with pytest.raises(Unavailable, match=str(damaged.id)):
        export(context, tmp_path / "out")
    assert contents(tmp_path / "out") == {}


def test_a_withdrawal_during_an_export_fails_it(context, make, tmp_path):
    leaving = voice(make)
    cut(context)
    with pytest.raises(Conflict, match="withdrew"):
        exporting.export(context, "1", tmp_path / "out", progress=lambda *_: withdraw(context, leaving))
    assert contents(tmp_path / "out") == {}
