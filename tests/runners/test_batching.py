import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from batching import RATE, Batcher, Transcript, windows
from loops import Allowance, transcript


class DeviceLost(Exception):
    pass


def clip(seconds, mark=1.0):
    return np.full(round(seconds * RATE), mark, np.float32)


def batcher(model, **limits):
    options = {"window_s": 30, "max_clips": 8, "max_seconds": 1000} | limits
    return Batcher(model, **options, out_of_memory=MemoryError, device_failure=DeviceLost)


def marks(batch):
    return [Transcript(f"{piece[0]:.0f}") for piece in batch]


@given(st.integers(RATE, 40 * RATE), st.integers(2 * RATE, 10 * RATE))
def test_windows_fit_and_lose_no_sample(length, size):
    audio = np.random.default_rng(length).normal(size=length).astype(np.float32)
    pieces = windows(audio, size)
    assert max(map(len, pieces)) <= size
    assert np.array_equal(np.concatenate(pieces)[:length], audio)


def test_a_window_ends_in_a_pause():
    first, _rest = windows(np.concatenate([clip(21), clip(0.5, 0), clip(20)]), 30 * RATE)
    assert 21 < len(first) / RATE < 21.5


def test_results_return_to_their_clips_and_windows_to_their_order():
    long = np.concatenate([clip(16, 2), clip(0.3, 0), clip(28, 3)])
    unreadable = ValueError("damaged")
    results = batcher(lambda batch: [Transcript(f"{piece.max():.0f}") for piece in batch]).transcribe(
        [clip(1, 1), long, unreadable, clip(5, 4)]
    )
    assert results == [Transcript("1"), Transcript("2 3"), unreadable, Transcript("4")]


def test_running_out_of_memory_shrinks_the_batch_for_good():
    sizes = []

    def model(batch):
        sizes.append(len(batch))
        if len(batch) > 2:
            raise MemoryError
        return marks(batch)

    assert batcher(model).transcribe([clip(2, n) for n in range(8)]) == [Transcript(str(n)) for n in range(8)]
    assert sizes == [8, 4, 2, 2, 2, 2]


@pytest.mark.parametrize("fault", [ValueError, MemoryError])
def test_one_bad_clip_fails_alone(fault):
    def model(batch):
        if any(piece[0] == 3 for piece in batch):
            raise fault
        return marks(batch)

    results = batcher(model).transcribe([clip(2, n) for n in range(6)])
    assert isinstance(results.pop(3), fault)
    assert [each.text for each in results] == list("01245")


def test_a_lost_device_is_not_blamed_on_the_recordings():
    def model(_batch):
        raise DeviceLost

    with pytest.raises(DeviceLost):
        batcher(model).transcribe([clip(1)])


def test_the_token_limit_follows_the_duration():
    assert [Allowance().limit(clip(seconds)) for seconds in (1, 10)] == [44, 224]


@pytest.mark.parametrize(
    ("text", "ended", "expected"),
    [
        ("هذا يعجبني كثيرا كثيرا كثيرا كثيرا كث", False, Transcript("هذا يعجبني كثيرا", looped=True)),
        ("قال لا لا أريد لا لا أريد لا لا أريد لا لا", False, Transcript("قال لا لا أريد", looped=True)),
        ("ضحك ههههههههه\ufffd", False, Transcript("ضحك ه", looped=True)),
        ("لا لا لا لا", True, Transcript("لا لا لا لا")),
        ("كلام طويل طويل لم ينته بع", False, Transcript("كلام طويل طويل لم ينته بع")),
        ("", False, Transcript("")),
    ],
)
def test_only_a_loop_that_reached_the_limit_is_cut(text, ended, expected):
    assert transcript(text, ended=ended) == expected
