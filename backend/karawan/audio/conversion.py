"""The form in which audio is reviewed, released and evaluated: 16 kHz mono FLAC."""

import io

import numpy as np
import soundfile
import soxr

from karawan.audio import RATE
from karawan.audio.decoding import Sound


def trimmed(sound: Sound, start_ms: int, end_ms: int | None) -> Sound:
    end = None if end_ms is None else end_ms * sound.rate // 1000
    return Sound(sound.samples[start_ms * sound.rate // 1000 : end], sound.rate, sound.codec)


def resampled(sound: Sound) -> Sound:
    return Sound(soxr.resample(sound.samples, sound.rate, RATE), RATE, sound.codec)


def to_flac(sound: Sound) -> bytes:
    file = io.BytesIO()
    soundfile.write(file, np.clip(sound.samples, -1, 1), sound.rate, format="FLAC", subtype="PCM_16")
    return file.getvalue()
