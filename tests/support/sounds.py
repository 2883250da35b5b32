"""Audio files as browsers write them."""

import io

import av
import numpy as np
import soundfile
import soxr

from karawan.audio import decoding
from tests.support import needs

RATE = 48_000


def encoded(samples, container, codec, **options):
    """Return mono samples at 48 kHz as a file of 96 kbit/s."""
    file = io.BytesIO()
    with av.open(file, "w", format=container, options=options) as output:
        stream = output.add_stream(codec, rate=RATE, layout="mono")
        stream.bit_rate = 96_000
        frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], format="fltp", layout="mono")
        frame.sample_rate, frame.pts = RATE, 0
        output.mux([*stream.encode(frame), *stream.encode()])
    return file.getvalue()


def sentence():
    """Return a real spoken sentence at 48 kHz, which begins and ends in a quiet room."""
    path = needs.shared("common-voice-ar/clips/common_voice_ar_24059251.mp3")
    sound = decoding.decode(path.read_bytes())
    return soxr.resample(sound.samples, sound.rate, RATE)


def as_wav(samples, rate=RATE, subtype="PCM_16"):
    file = io.BytesIO()
    soundfile.write(file, samples, rate, format="WAV", subtype=subtype)
    return file.getvalue()
