"""Measure the audio flags on good clips, and on the same clips spoilt on purpose.

    .venv/bin/python -m benchmarks.flags ../shared/data

The folder holds `common-voice-ar/`, whose validated clips are the good ones, and `noise/`. Every clip
passes through Opus at 96 kbit/s, as a take does. The speakers are dealt into two halves. Thresholds
are chosen on the first, so the second shows how they do on voices that they were not fitted to.
"""

import argparse
import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soxr

from karawan.audio import decoding
from karawan.audio.decoding import Samples
from karawan.recordings import files
from tests.support.sounds import RATE, encoded


def load(path: Path) -> Samples:
    sound = decoding.decode(path.read_bytes())
    return soxr.resample(sound.samples, sound.rate, RATE)


def halves(folder: Path) -> list[list[Path]]:
    with (folder / "validated.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    speakers = sorted({row["client_id"] for row in rows})
    return [
        [folder / "clips" / row["path"] for row in rows if row["client_id"] in speakers[half::2]]
        for half in (0, 1)
    ]


def loudness(samples: Samples) -> Samples:
    """Return the root mean square of each 50 ms."""
    size = RATE // 20
    return np.sqrt(np.square(samples[: len(samples) // size * size]).reshape(-1, size).mean(axis=1))


def active_level(samples: Samples) -> float:
    levels = loudness(samples)
    return float(np.sqrt(np.square(levels[levels > levels.max() / 10]).mean()))


def spoilt(clip: Samples, noise: Samples, rng: np.random.Generator) -> Iterator[tuple[str, str, Samples]]:
    """Yield what was done to the clip, the flag that should say so, and the result."""
    level = active_level(clip)
    # Some of the noises are one bark in seconds of silence, so the loudest moment goes inside the clip.
    noise = np.resize(np.roll(noise, rng.integers(len(clip)) - np.abs(noise).argmax()), len(clip))
    noise = noise / active_level(noise)
    levels = loudness(clip)
    spoken = np.flatnonzero(levels > level / 2) * RATE // 20
    middle = int(rng.choice(spoken[len(spoken) // 4 : -len(spoken) // 4]))
    room = rng.normal(0, np.percentile(levels, 10), 4 * RATE)
    yield "Noise or music alone", "no_speech", noise * 0.05
    yield "A silent room", "no_speech", rng.normal(0, 0.0005, len(clip))
    yield "Speech at -50 dBFS", "low_volume", clip / level * 10 ** (-50 / 20)
    yield "Driven 12 dB past full scale", "clipping", np.clip(clip / np.abs(clip).max() * 4, -1, 1)
    yield "A pause of 4 s", "long_silence", np.insert(clip, middle, room)
    yield "Stopped in mid-word", "cut_off", clip[: middle + RATE // 20]
    yield "Begun in mid-word", "cut_off", clip[middle:]
    yield "Noise or music 5 dB below the speech", "noisy", (clip / level + noise * 10 ** (-5 / 20)) * 0.05


def flags_of(samples: Samples) -> list[str]:
    return files.derive(encoded(samples, "webm", "libopus")).flags


def report(clips: list[Path], noises: list[Samples]) -> None:
    rng = np.random.default_rng(0)
    false_alarms = [flags_of(load(path)) for path in clips]
    named, flagged = Counter[str](), Counter[str]()
    for number, path in enumerate(clips):
        for fault, flag, samples in spoilt(load(path), noises[number % len(noises)], rng):
            raised = flags_of(samples)
            named[fault] += flag in raised
            flagged[fault] += bool(raised)
    print(f"Good clips flagged: {sum(map(bool, false_alarms))} of {len(clips)}")
    print(f"  {dict(Counter(flag for raised in false_alarms for flag in raised))}")
    for fault in named:
        print(f"{fault}: {flagged[fault]} flagged, {named[fault]} by the right flag, of {len(clips)}")
    total = len(named) * len(clips)
    print(f"All faults: {flagged.total() / total:.1%} flagged, {named.total() / total:.1%} by the right flag")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    noises = [load(path) for path in sorted((data / "noise").iterdir()) if not path.name.startswith("rir-")]
    for name, clips in zip(("First half", "Second half"), halves(data / "common-voice-ar"), strict=True):
        print(f"\n{name}")
        report(clips, noises)
