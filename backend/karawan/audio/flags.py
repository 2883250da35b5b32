"""The faults that a machine can point out. They guide reviewers, and never reject a recording."""

from karawan.errors import N_

LABELS = {
    "no_speech": N_("No speech"),
    "low_volume": N_("Low volume"),
    "clipping": N_("Too loud"),
    "long_silence": N_("A long silence"),
    "cut_off": N_("Cut off"),
    "noisy": N_("Noisy"),
    "duplicate": N_("Same audio as another recording"),
}
