"""The faults that a machine can point out. They guide reviewers, and never reject a recording."""

from dataclasses import dataclass

from karawan.errors import N_

LABELS = {
    "no_speech": N_("No speech"),
    "low_volume": N_("Low volume"),
    "clipping": N_("Too loud"),
    "long_silence": N_("A long silence"),
    "cut_off": N_("Cut off"),
    "noisy": N_("Noisy"),
    # Only a campaign can tell this one, so `karawan.recordings` sets it.
    "duplicate": N_("Same audio as another recording"),
}

# The recording page warns by these two as well, before a take is saved.
LOW_LEVEL_DB = -42
MOST_CLIPPED = 0.002

_LEAST_SPEECH_MS = 200
_LONG_SILENCE_MS = 3000
_LEAST_ABOVE_NOISE_DB = 15
_LOUD_EDGE_DB = 15


@dataclass(frozen=True)
class Measures:
    """Levels are root mean squares, in decibels below full scale."""

    speech_ms: int
    longest_silence_ms: int
    # Of the speech, or of the whole take where it has none.
    level_db: float
    noise_db: float
    # Of any speech in the first and the last 32 ms.
    start_db: float
    end_db: float
    clipped_share: float


def raised_by(measures: Measures) -> list[str]:
    if measures.speech_ms < _LEAST_SPEECH_MS:
        return ["no_speech"]
    raised = {
        "low_volume": measures.level_db < LOW_LEVEL_DB,
        "clipping": measures.clipped_share > MOST_CLIPPED,
        "long_silence": measures.longest_silence_ms > _LONG_SILENCE_MS,
        "cut_off": measures.level_db - max(measures.start_db, measures.end_db) < _LOUD_EDGE_DB,
        "noisy": measures.level_db - measures.noise_db < _LEAST_ABOVE_NOISE_DB,
    }
    return [flag for flag, is_raised in raised.items() if is_raised]
