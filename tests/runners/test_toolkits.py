"""NeMo and SpeechBrain, which need environments of their own, and so run outside CI."""

import os
import subprocess
from pathlib import Path

import pytest

from karawan.core.settings import Settings
from tests.support import needs
from tests.support.speech import Babble, heard_both_ways

CLIPS = [Babble(0.7, 1), Babble(2.3, 2), Babble(1.45, 3)]


def build(toolkit, folder):
    variable = f"KARAWAN_{toolkit.upper()}_PYTHON"
    if variable not in os.environ:
        pytest.skip(f"{variable} names no environment")
    script = Path(__file__).with_name("tiny_toolkit_models.py")
    subprocess.run([os.environ[variable], script, toolkit, folder], check=True)
    return Settings(data_dir=folder, runner_python=needs.runner_python())


def check(settings, model):
    setup, batched, single = heard_both_ways(settings, model, CLIPS)
    assert [each.error for each in batched] == [None] * len(CLIPS)
    assert batched == single
    assert len({each.text for each in batched}) > 1
    return setup, batched


def test_nemo_decodes_greedily_and_with_a_language_model(tmp_path):
    settings = build("nemo", tmp_path)
    check(settings, tmp_path / "hybrid.nemo")
    _, greedy = check(settings, tmp_path / "ctc.nemo")
    setup, searched = check(settings, f"{tmp_path}/ctc.nemo?lm={tmp_path}/lm.arpa")
    assert searched != greedy
    assert (setup.engine, setup.decoding["alpha"]) == ("nemo", 0.5)


def test_speechbrain_transcribes(tmp_path):
    setup, _ = check(build("speechbrain", tmp_path), tmp_path)
    assert setup.engine == "speechbrain"
