import contextlib
import io
import socket

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from karawan.audio import conversion, decoding
from karawan.errors import Invalid, TooLarge, UserError
from tests.support import needs
from tests.support.factory import wav
from tests.support.sounds import RATE, as_wav, encoded

TONE = 0.5 * np.sin(2 * np.pi * 440 * np.arange(RATE) / RATE)
FROM_BROWSERS = {
    "chrome": (encoded(TONE, "webm", "libopus", live="1"), "opus"),
    "firefox": (encoded(TONE, "ogg", "libopus"), "opus"),
    "safari": (encoded(TONE, "mp4", "aac", movflags="empty_moov", frag_duration="200000"), "aac"),
    "lossless": (as_wav(TONE), "pcm_s16le"),
}


@pytest.mark.parametrize("browser", FROM_BROWSERS)
def test_each_browsers_kind_of_file_is_read(browser):
    content, codec = FROM_BROWSERS[browser]
    sound = decoding.decode(content)
    assert sound.codec == decoding.codec_of(content) == codec
    assert sound.seconds == pytest.approx(1, abs=0.03)
    assert np.abs(np.fft.rfft(sound.samples[:RATE])).argmax() == 440


def test_sample_files_hold_what_libsndfile_finds_in_them():
    # The first has no samples. The second puts 24 bits at the wrong end of 32, against the format.
    odd = {"no-samples.wav", "waveformatextensible-24bit-4byte-48kHz-stereo.wav"}
    kinds = {".wav", ".flac", ".ogg", ".opus", ".mp3"}
    paths = [p for p in needs.shared("audio-formats").iterdir() if p.suffix in kinds and p.name not in odd]
    assert len(paths) > 20
    for path in paths:
        expected, rate = soundfile.read(path, always_2d=True)
        sound = decoding.decode(path.read_bytes())
        assert sound.rate == rate, path.name
        np.testing.assert_allclose(sound.samples, expected.mean(axis=1), atol=1e-4, err_msg=path.name)


def test_24_bit_samples_in_32_bit_words_are_heard():
    file = io.BytesIO()
    soundfile.write(file, np.column_stack([TONE, TONE]), RATE, format="WAVEX", subtype="PCM_32")
    content = bytearray(file.getvalue())
    valid_bits = content.index(b"fmt ") + 26
    content[valid_bits] = 24
    np.testing.assert_allclose(decoding.decode(bytes(content)).samples, TONE, atol=1e-4)


@pytest.mark.parametrize(
    ("name", "seconds"),
    [
        ("adts.aac", 0.33),
        ("amr-nb.amr", 0.84),
        ("apple-coremedia.m4a", 0.77),
        ("apple-voice-memo.m4a", 1.02),
        ("chrome-no-duration.webm", 25.5),
        ("whatsapp-voice-note.oga", 5.64),
    ],
)
def test_files_from_phones_are_read_whole(name, seconds):
    sound = decoding.decode(needs.shared(f"audio-formats/{name}").read_bytes())
    assert sound.seconds == pytest.approx(seconds, abs=0.01)


@pytest.mark.parametrize("read", [decoding.decode, decoding.codec_of])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"<html>Sign in to this network</html>", "not audio"),
        (FROM_BROWSERS["chrome"][0][:60], "not audio"),
        (as_wav(np.zeros(0)), "no sound"),
    ],
    ids=["empty", "html", "half a header", "no samples"],
)
def test_what_is_not_audio_is_named(read, content, message):
    with pytest.raises(Invalid, match=message):
        read(content)


@settings(max_examples=60)
@given(
    st.sampled_from(sorted(FROM_BROWSERS)), st.integers(0, 900), st.binary(max_size=8), st.integers(0, 9000)
)
def test_a_damaged_file_gives_sound_or_a_clear_error(browser, place, damage, cut):
    content = FROM_BROWSERS[browser][0]
    with contextlib.suppress(UserError):
        sound = decoding.decode(content[:place] + damage + content[place + len(damage) : len(content) - cut])
        assert len(sound.samples)
        assert np.isfinite(sound.samples).all()


def test_a_playlist_opens_no_other_file_and_no_address(tmp_path, monkeypatch):
    (tmp_path / "other.wav").write_bytes(wav())
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/other.wav"
        for playlist in (
            "ffconcat version 1.0\nfile other.wav\n",
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n",
        ):
            with pytest.raises(Invalid, match="not audio"):
                decoding.decode(playlist.encode())
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_small_file_that_unpacks_to_long_audio_is_refused():
    file = io.BytesIO()
    soundfile.write(file, np.zeros(8000 * (decoding.MAX_DURATION_S + 1), np.int16), 8000, format="FLAC")
    with pytest.raises(TooLarge, match="10 minutes"):
        decoding.decode(file.getvalue())


def test_decoding_stops_when_its_time_is_up(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_PROCESSOR_S", 0)
    with pytest.raises(TooLarge, match="too long"):
        decoding.decode(FROM_BROWSERS["chrome"][0])


def test_values_that_are_not_numbers_become_silence():
    sound = decoding.decode(as_wav(np.array([0.5, np.nan, np.inf]), subtype="FLOAT"))
    assert sound.samples.tolist() == [0.5, 0, 1]


def test_resampling_drops_what_16_khz_cannot_hold():
    high = np.sin(2 * np.pi * 10_000 * np.arange(RATE) / RATE).astype(np.float32)
    kept = conversion.resampled(decoding.Sound(high, RATE, "")).samples
    assert np.abs(kept[1000:-1000]).max() < 0.001
