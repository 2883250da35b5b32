"""From the bytes of any ordinary audio file to mono samples."""

import io
from dataclasses import dataclass

import av
import numpy as np
from numpy.typing import NDArray

from karawan.errors import Invalid, TooLarge

MAX_DURATION_S = 600

# Playlist formats are left out, because they make the decoder open other files and URLs.
_CONTAINERS = "wav,flac,ogg,mp3,aac,amr,mov,matroska,aiff,caf"


@dataclass(frozen=True)
class Sound:
    samples: NDArray[np.float32]
    rate: int
    codec: str

    @property
    def duration_ms(self) -> int:
        return round(1000 * len(self.samples) / self.rate)


def decode(content: bytes) -> Sound:
    """Decode a whole file. Its length is measured, since a browser's WebM states none."""
    try:
        with av.open(io.BytesIO(content), "r", options={"format_whitelist": _CONTAINERS}) as container:
            if not container.streams.audio:
                raise Invalid("The file has no sound in it.")
            stream = container.streams.audio[0]
            to_float = av.AudioResampler(format="fltp")
            chunks, seconds, rate = [], 0.0, 0
            for frame in container.decode(stream):
                for converted in to_float.resample(frame):
                    chunks.append(converted.to_ndarray().mean(axis=0, dtype=np.float32))
                rate = frame.sample_rate
                seconds += frame.samples / rate
                if seconds > MAX_DURATION_S:
                    raise TooLarge(
                        "The audio is longer than %(minutes)s minutes.", minutes=MAX_DURATION_S // 60
                    )
            codec = stream.codec_context.codec.canonical_name
    except (av.FFmpegError, ValueError, OSError) as error:
        raise Invalid("The file is not audio, or it is damaged.") from error
    if not chunks:
        raise Invalid("The file has no sound in it.")
    return Sound(np.concatenate(chunks), rate, codec)
