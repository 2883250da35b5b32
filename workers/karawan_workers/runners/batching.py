"""From clips of any length to batches that fit a model's window and the device's memory."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

RATE = 16_000

Audio = NDArray[np.float32]

_PAUSE_SAMPLES = RATE * 3 // 10
# Convolutional encoders have no frame to give for less.
_MIN_SAMPLES = RATE // 4


@dataclass(frozen=True)
class Transcript:
    text: str
    looped: bool = False


Transcriber = Callable[[list[Audio]], list[Transcript]]


def windows(audio: Audio, size: int) -> list[Audio]:
    """Cut audio into pieces of at most `size` samples, each at the quietest moment of its second half."""
    pieces = []
    while len(audio) > size:
        energy = np.cumsum(np.square(audio[size // 2 : size], dtype=np.float64))
        quietest = int(np.argmin(energy[_PAUSE_SAMPLES:] - energy[:-_PAUSE_SAMPLES]))
        cut = size // 2 + quietest + _PAUSE_SAMPLES // 2
        pieces.append(audio[:cut])
        audio = audio[cut:]
    return [*pieces, np.pad(audio, (0, max(0, _MIN_SAMPLES - len(audio))))]


def joined(parts: Sequence[Transcript]) -> Transcript:
    text = " ".join(word for part in parts for word in part.text.split())
    return Transcript(text, any(part.looped for part in parts))


@dataclass
class Batcher:
    model: Transcriber
    window_s: int
    max_clips: int
    # Of audio in one batch, padding included. It falls for good when memory runs out.
    max_seconds: float
    out_of_memory: type[Exception]
    device_failure: type[Exception]

    def transcribe(self, clips: Sequence[Audio | Exception]) -> list[Transcript | Exception]:
        """Return each clip's whole transcript, or the error that kept it from having one."""
        failures = {n: clip for n, clip in enumerate(clips) if isinstance(clip, Exception)}
        pieces = [
            (n, piece)
            for n, clip in enumerate(clips)
            if not isinstance(clip, Exception)
            for piece in windows(clip, self.window_s * RATE)
        ]
        longest_first = sorted(range(len(pieces)), key=lambda index: -len(pieces[index][1]))
        results = self._in_batches([pieces[index][1] for index in longest_first], self.max_clips)
        parts: list[list[Transcript]] = [[] for _ in clips]
        for index, result in sorted(zip(longest_first, results, strict=True)):
            if isinstance(result, Exception):
                failures[pieces[index][0]] = result
            else:
                parts[pieces[index][0]].append(result)
        return [failures.get(n) or joined(parts[n]) for n in range(len(clips))]

    def _in_batches(self, pieces: list[Audio], max_clips: int) -> list[Transcript | Exception]:
        results: list[Transcript | Exception] = []
        while len(results) < len(pieces):
            seconds = len(pieces[len(results)]) / RATE
            size = max(1, min(max_clips, int(self.max_seconds / seconds)))
            batch = pieces[len(results) : len(results) + size]
            try:
                results += self.model(batch)
                continue
            except self.device_failure:
                # The device is unusable from here on, which is no fault of the recordings.
                raise
            except Exception as error:
                # The traceback holds the batch's tensors, which must go before the next try.
                failure = error.with_traceback(None)
            if len(batch) == 1:
                results.append(failure)
            elif isinstance(failure, self.out_of_memory):
                self.max_seconds = seconds * len(batch) / 2
            else:
                results += self._in_batches(batch, len(batch) // 2)
        return results
