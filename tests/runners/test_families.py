"""Every transformers family through its real library, by way of the runner's own process."""

import csv
import json
import shutil
import subprocess
from dataclasses import dataclass

import numpy as np
import pytest

from karawan.arabic.normalizers import bulbul
from karawan.audio import RATE, conversion, decoding
from karawan.core.settings import Settings
from karawan.errors import Unavailable
from karawan.evaluation import transcription
from karawan.evaluation.catalogue import parse
from karawan.scoring.counts import count
from tests.support import needs
from tests.support.speech import Babble, heard_both_ways, tiny_models

WHISPER = "openai/whisper-tiny"
ENGLISH_CTC = "facebook/wav2vec2-base-960h"
PIPELINE = """
import json, sys, soundfile, transformers
model, *paths = sys.argv[1:]
greedy = {"language": "ar", "task": "transcribe", "num_beams": 1}
options = {"generate_kwargs": greedy} if "whisper" in model else {}
hear = transformers.pipeline("automatic-speech-recognition", model, dtype="float32")
print(json.dumps([hear(soundfile.read(path, dtype="float32")[0], **options)["text"] for path in paths]))
"""


@dataclass(frozen=True)
class Speech:
    samples: np.ndarray
    text: str

    def flac(self):
        return conversion.to_flac(decoding.Sound(self.samples, RATE, "flac"))


@pytest.fixture
def settings(tmp_path):
    return Settings(data_dir=tmp_path, runner_python=needs.runner_python())


@pytest.fixture
def tiny(tmp_path_factory):
    return tiny_models(tmp_path_factory.getbasetemp())


@pytest.fixture
def sentences():
    folder = needs.shared("common-voice-ar")
    with (folder / "validated.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    sounds = (
        conversion.resampled(decoding.decode((folder / "clips" / row["path"]).read_bytes())) for row in rows
    )
    return [Speech(sound.samples, row["sentence"]) for sound, row in zip(sounds, rows, strict=True)]


def heard(settings, model, clips):
    with transcription.loaded(settings, parse(model)) as transcriber:
        (reply,) = transcriber.transcribe([clips], lambda clip: clip.flac())
    return transcriber.setup, [result for _clip, result in reply.results]


@pytest.mark.parametrize(
    "family", ["xlsr", "group_norm", "mms", "w2v_bert", "omni_ctc", "omni_llm", "qwen", "cohere", "seamless"]
)
def test_a_family_writes_the_same_arabic_in_a_batch_as_alone(settings, tiny, family):
    clips = [Babble(0.7, 1), Babble(2.3, 2), Babble(1.45, 3), Babble(0.01, 4)]
    setup, batched, single = heard_both_ways(settings, tiny / family, clips)
    assert [each.error for each in batched] == [None] * 4
    assert batched == single
    assert len({each.text for each in batched}) > 1
    assert all("ا" <= letter <= "ي" for each in batched for letter in each.text.replace(" ", ""))
    assert setup.revision.startswith("sha256:")


@pytest.mark.parametrize("model", [WHISPER, ENGLISH_CTC])
def test_real_weights_write_what_transformers_writes_batched_or_not(settings, sentences, tmp_path, model):
    clips = sentences[:3]
    setup, batched, single = heard_both_ways(settings, model, clips)
    for number, clip in enumerate(clips):
        (tmp_path / f"{number}.flac").write_bytes(clip.flac())
    command = [settings.runner_python, "-c", PIPELINE, model, *sorted(tmp_path.glob("*.flac"))]
    expected = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert batched == single
    assert [each.text.split() for each in batched] == [text.split() for text in expected]
    assert len(setup.revision) == 40


def test_five_minutes_come_back_whole(settings, sentences):
    pause, parts = np.zeros(RATE * 3 // 2, np.float32), sentences[:56]
    long = Speech(np.concatenate([piece for each in parts for piece in (each.samples, pause)]), "")
    assert len(long.samples) > 300 * RATE
    _setup, (result,) = heard(settings, WHISPER, [long])
    said, written = bulbul(" ".join(each.text for each in parts)), bulbul(result.text)
    assert count(said, written).cer < 55
    # The end is as well heard as the rest.
    assert count(said[-150:], written[-150:]).cer < 70


def test_a_local_model_is_named_by_its_content(settings, tiny, tmp_path):
    folder = shutil.copytree(tiny / "xlsr", tmp_path / "models" / "mine")
    (folder / ".hidden").write_text("not part of the model")
    before, _ = heard(settings, "mine", [])
    shutil.copy(tiny / "group_norm" / "config.json", folder / "notes.json")
    after, _ = heard(settings, "mine", [])
    assert before.revision != after.revision


def test_a_model_with_no_trained_head_is_refused(settings, tiny):
    with pytest.raises(Unavailable, match="no weights for lm_head"):
        heard(settings, str(tiny / "untuned"), [])


def test_a_model_that_is_missing_or_of_another_kind_is_refused(settings, tmp_path):
    with pytest.raises(Unavailable, match="no file or folder"):
        heard(settings, str(tmp_path / "absent"), [])
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(Unavailable, match="Its type is bert"):
        heard(settings, str(tmp_path), [])
