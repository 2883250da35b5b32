"""Figures that describe a take. `flags` says which of them are faults."""

import numpy as np
from numpy.typing import NDArray

from karawan.audio import RATE, voice
from karawan.audio.decoding import Samples, Sound
from karawan.audio.flags import Measures

_WINDOW_MS = 1000 * voice.WINDOW // RATE
_SILENCE_DB = -100.0
# Breath and the room's echo lie this many windows around speech, and are not noise.
_MARGIN = 4
_FEWEST_NOISE_WINDOWS = 5
# The model can need this many windows to notice speech that is under way from the first sample.
_SLOWEST_NOTICE = 10


def measure(original: Sound, derived: Sound) -> Measures:
    """`derived` is `original` at 16 kHz. Resampling rounds off flat peaks, so clipping needs both."""
    count = len(derived.samples) // voice.WINDOW
    windows = np.zeros((max(count, 1), voice.WINDOW), dtype=np.float32)
    windows[:count] = derived.samples[: count * voice.WINDOW].reshape(count, voice.WINDOW)
    windows -= windows.mean()
    power = np.square(windows, dtype=np.float64).mean(axis=1)
    speech = voice.is_speech(_audible(windows, power))
    level_db = _decibels(power[speech].mean() if speech.any() else power.mean())
    return Measures(
        speech_ms=int(speech.sum()) * _WINDOW_MS,
        longest_silence_ms=_longest_run(~speech) * _WINDOW_MS,
        level_db=level_db,
        noise_db=_decibels(_noise_power(power, speech)),
        start_db=_decibels(power[0] if speech[:_SLOWEST_NOTICE].any() else 0),
        end_db=_decibels(power[-1] if speech[-_MARGIN:].any() else 0),
        clipped_share=_clipped_share(original.samples),
    )


def _audible(windows: Samples, power: NDArray[np.float64]) -> Samples:
    """Raise a quiet take by up to 40 dB, or the model would call faint speech no speech."""
    gain_db = np.clip(-20 - _decibels(np.percentile(power, 95)), 0, 40)
    raised: Samples = windows * np.float32(10 ** (gain_db / 20))
    return raised.clip(-1, 1)


def _noise_power(power: NDArray[np.float64], speech: NDArray[np.bool_]) -> float:
    near_speech = np.convolve(speech, np.ones(2 * _MARGIN + 1))[_MARGIN:-_MARGIN] > 0
    pauses = power[~near_speech]
    if len(pauses) < _FEWEST_NOISE_WINDOWS:
        return float(np.percentile(power, 10))
    # High enough to catch a dog that barks now and then, and below the tap that began the take.
    return float(np.percentile(pauses, 80))


def _clipped_share(samples: Samples) -> float:
    """Count from the take's own peak, since a microphone can saturate below full scale."""
    magnitudes = np.abs(samples)
    ceiling = min(float(magnitudes.max(initial=0)), 1)
    # In near silence, the few values that 16 bits allow would all look like one flat peak.
    return round(float(np.mean(magnitudes >= 0.98 * ceiling)), 5) if ceiling > 0.1 else 0.0


def _longest_run(marks: NDArray[np.bool_]) -> int:
    breaks = np.flatnonzero(~np.pad(marks, 1))
    return int(np.diff(breaks).max()) - 1


def _decibels(power: float) -> float:
    return round(float(10 * np.log10(max(power, 10 ** (_SILENCE_DB / 10)))), 1)
