import json

import numpy as np
import pytest

from karawan.audio import flags
from karawan.recordings import files
from tests.support import sounds
from tests.support.sounds import RATE, as_wav


def hiss(length, level):
    return np.random.default_rng(0).normal(0, level, length)


FAULTS = {
    "no_speech": lambda speech: hiss(len(speech), 0.05),
    "low_volume": lambda speech: speech / 50,
    "clipping": lambda speech: np.clip(speech * 8, -1, 1),
    "long_silence": lambda speech: np.pad(speech, (0, 4 * RATE)),
    "cut_off": lambda speech: speech[: np.abs(speech).argmax()],
    "noisy": lambda speech: speech + hiss(len(speech), speech.std() / 2),
}


@pytest.fixture(scope="module")
def speech():
    return sounds.sentence()


def test_good_speech_has_no_flag(speech):
    assert files.derive(sounds.encoded(speech, "webm", "libopus")).flags == []


@pytest.mark.parametrize("flag", FAULTS)
def test_each_fault_raises_its_own_flag(speech, flag):
    assert files.derive(as_wav(FAULTS[flag](speech))).flags == [flag]
    assert flag in flags.LABELS


def test_a_microphone_that_saturates_below_full_scale_is_clipping(speech):
    assert files.derive(as_wav(FAULTS["clipping"](speech) / 2)).flags == ["clipping"]


def test_only_the_kept_part_is_judged(speech):
    end_ms = 1000 * len(speech) // RATE
    assert files.derive(as_wav(FAULTS["long_silence"](speech)), 0, end_ms).flags == []


@pytest.mark.parametrize("length", [60, 1536, RATE])
def test_digital_silence_of_any_length_has_finite_measures(length):
    derived = files.derive(as_wav(np.zeros(length)))
    assert derived.flags == ["no_speech"]
    assert np.isfinite(list(vars(derived.measures).values())).all()


def test_the_command_prints_the_flags_that_an_upload_gets(karawan, tmp_path, speech):
    (tmp_path / "هادئ.wav").write_bytes(as_wav(FAULTS["low_volume"](speech)))
    (tmp_path / "notes.txt").write_text("Not audio at all")
    result = karawan("audio", "check", "missing.wav", "notes.txt", "هادئ.wav", ok=False)
    missing, text, quiet = map(json.loads, result.stdout.splitlines())
    assert "No such file" in missing["error"]
    assert (text["duration"], text["error"]) == (None, "The file is not audio, or it is damaged.")
    assert (quiet["path"], quiet["flags"], quiet["error"]) == ("هادئ.wav", ["low_volume"], None)
    assert quiet["duration"] == len(speech) / RATE
