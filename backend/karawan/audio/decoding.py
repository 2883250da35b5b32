"""From the bytes of any ordinary audio file to mono samples."""

import io
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from karawan.errors import N_, Invalid, TooLarge

MAX_FILE_BYTES = 250_000_000
MAX_DURATION_S = 600
MAX_RATE = 192_000
MAX_PROCESSOR_S = 20

_OPTIONS = {
    # Playlist formats are left out, because they make the decoder open other files and URLs.
    "format_whitelist": "wav,flac,ogg,mp3,aac,amr,mov,matroska,aiff,caf",
    "protocol_whitelist": "none",
    # By default, opening a file reads up to five seconds of it, which takes longer than storing it.
    "analyzeduration": "1",
    "max_probe_packets": "1",
}
_SILENT = N_("The file has no sound in it.")

Samples = NDArray[np.float32]


@dataclass(frozen=True)
class Sound:
    samples: Samples
    rate: int
    codec: str

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    @property
    def duration_ms(self) -> int:
        return round(1000 * self.seconds)


def read(path: Path) -> bytes:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise TooLarge("The file is over %(limit)s MB.", limit=MAX_FILE_BYTES // 10**6)
    return path.read_bytes()


def decode(content: bytes) -> Sound:
    """Decode a whole file. Its length is measured, since a browser's WebM states none."""
    to_float, pieces = av.AudioResampler(format="fltp"), []
    with _opened(content) as (codec, frames):
        for frame in frames:
            pieces += [each.to_ndarray().mean(axis=0, dtype=np.float32) for each in to_float.resample(frame)]
    samples = np.concatenate(pieces)
    # A floating-point file can hold values that are not numbers, and one would spoil every measure.
    np.nan_to_num(samples, copy=False, posinf=1, neginf=-1)
    return Sound(samples, frame.sample_rate, codec)


def codec_of(content: bytes) -> str:
    """Decode only the beginning of a file, which is enough to refuse what is not audio."""
    with _opened(content) as (codec, frames):
        next(frames)
    return codec


@contextmanager
def _opened(content: bytes) -> Iterator[tuple[str, Iterator[av.AudioFrame]]]:
    """Give a file's codec and at least one frame, or raise an error that says why there is none."""
    if not content:
        raise Invalid("The file is empty.")
    try:
        with av.open(io.BytesIO(content), "r", options=_OPTIONS, metadata_errors="ignore") as container:
            if not container.streams.audio:
                raise Invalid(_SILENT)
            stream = container.streams.audio[0]
            if stream.codec_context is None:
                raise ValueError("FFmpeg has no decoder for it")
            yield stream.codec_context.codec.canonical_name, _frames(container, stream)
    except (av.FFmpegError, ValueError, OSError) as error:
        raise Invalid("The file is not audio, or it is damaged.") from error


def _frames(container: av.container.InputContainer, stream: av.AudioStream) -> Iterator[av.AudioFrame]:
    deadline, seconds = time.thread_time() + MAX_PROCESSOR_S, 0.0
    decoder = stream.codec_context
    # FFmpeg takes 24-bit samples in 32-bit words for an obsolete kind of float, and decodes them to silence.
    if decoder.name == "pcm_f24le":
        decoder = av.CodecContext.create("pcm_s32le", "r")
        decoder.sample_rate, decoder.layout = stream.sample_rate, stream.layout
    for packet in container.demux(stream):
        if time.thread_time() > deadline:
            raise TooLarge("The file takes too long to decode.")
        for frame in decoder.decode(packet):
            seconds += frame.samples / frame.sample_rate
            _check_size(seconds, frame.sample_rate)
            yield frame
    if not seconds:
        raise Invalid(_SILENT)


def _check_size(seconds: float, rate: int) -> None:
    if seconds > MAX_DURATION_S:
        raise TooLarge("The audio is longer than %(minutes)s minutes.", minutes=MAX_DURATION_S // 60)
    if rate > MAX_RATE:
        raise TooLarge("The audio's sample rate is above %(limit)s kHz.", limit=MAX_RATE // 1000)
