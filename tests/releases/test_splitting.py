import itertools
import random
import uuid
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from karawan.releases.models import Split
from karawan.releases.splitting import Voice, assign

TRAIN, DEV, TEST = Split


def voices(*rows):
    return [Voice(uuid.UUID(int=n), **{"dialect": "EG"} | row) for n, row in enumerate(rows)]


def durations(*amounts):
    return voices(*({"dialectal": amount} for amount in amounts))


def share(speakers, splits, split=TEST):
    return sum(v.dialectal for v in speakers if splits[v.id] is split) / sum(v.dialectal for v in speakers)


def crowd(count, seed, length):
    rng = random.Random(seed)
    return [
        Voice(uuid.UUID(int=n), rng.choice("abc"), rng.choice("fm"), length(rng), rng.choice([0, 0, 50]))
        for n in range(count)
    ]


speakers = st.lists(
    st.fixed_dictionaries(
        {
            "dialect": st.sampled_from(["SA-najdi", "SA-hijazi"]),
            "gender": st.sampled_from(["female", "male", None]),
            "dialectal": st.integers(1, 100) | st.integers(1, 10**8),
            "accented": st.sampled_from([0, 0, 40]),
            "split": st.sampled_from([None, None, None, DEV, TEST]),
        }
    ),
    min_size=1,
    max_size=10,
).map(lambda rows: voices(*rows))


@settings(max_examples=80)
@given(speakers)
def test_the_balance_is_within_half_a_point_of_brute_force_and_nobody_moves(speakers):
    splits = assign(speakers)
    choices = itertools.product(*([v.split] if v.split else [DEV, TEST] for v in speakers))
    best = min(
        abs(share(speakers, dict(zip((v.id for v in speakers), choice, strict=True))) - 0.5)
        for choice in choices
    )
    assert abs(share(speakers, splits) - 0.5) <= best + 0.005
    assert all(splits[v.id] is v.split for v in speakers if v.split)


@pytest.mark.parametrize("count", [21, 41])
def test_an_odd_number_of_near_equals_is_still_cut_near_the_best(count):
    speakers = crowd(count, 1, lambda rng: rng.randint(950, 1050))
    total, sums = sum(v.dialectal for v in speakers), {0}
    for speaker in speakers:
        sums |= {each + speaker.dialectal for each in sums}
    best = min(abs(each / total - 0.5) for each in sums)
    assert abs(share(speakers, assign(speakers)) - 0.5) <= best + 0.005


def test_three_thousand_speakers_are_balanced_in_every_stratum_and_in_any_order():
    speakers = crowd(3000, 2, lambda rng: 1 + int(900 * rng.lognormvariate(0, 1)))
    splits = assign(speakers)
    assert share(speakers, splits) == pytest.approx(0.5, abs=0.005)
    for label in "abcfm":
        stratum = [v for v in speakers if label in (v.dialect, v.gender)]
        assert share(stratum, splits) == pytest.approx(0.5, abs=0.015)
    assert assign(reversed(speakers)) == splits


@pytest.mark.parametrize(("field", "one", "other"), [("gender", "f", "m"), ("dialect", "a", "b")])
@pytest.mark.parametrize("order", ["0011", "0101", "0110"])
def test_among_equal_cuts_each_stratum_is_shared(field, one, other, order):
    speakers = voices(*({"dialectal": 10, field: [one, other][int(digit)]} for digit in order))
    splits = assign(speakers)
    assert sorted(getattr(v, field) for v in speakers if splits[v.id] is TEST) == [one, other]


@pytest.mark.parametrize("reader", range(4))
def test_the_only_accented_speech_goes_to_test(reader):
    speakers = durations(10, 20, 30, 40)
    speakers[reader] = replace(speakers[reader], accented=5)
    splits = assign(speakers)
    assert (splits[speakers[reader].id], share(speakers, splits)) == (TEST, 0.5)


@pytest.mark.parametrize("train_share", [0, 0.8])
@pytest.mark.parametrize("row", [{"dialectal": 9}, {"accented": 9}, {}])
def test_a_lone_speaker_and_one_with_only_noise_go_to_test(row, train_share):
    assert set(assign(voices(row, {}), train_share).values()) == {TEST}


def test_a_country_with_only_accented_speech_is_halved_by_it_and_has_no_train():
    splits = list(assign(voices({"accented": 30}, {"accented": 10}, {"accented": 20}), 0.8).values())
    assert splits in ([DEV, TEST, TEST], [TEST, DEV, DEV])


def test_a_tiny_second_speaker_still_fills_dev():
    assert set(assign(durations(10_000, 1)).values()) == {DEV, TEST}


def test_train_takes_its_share_and_the_rest_is_halved():
    speakers = durations(*[10] * 20)
    splits = assign(speakers, 0.8)
    assert [share(speakers, splits, split) for split in Split] == [0.8, 0.1, 0.1]


@pytest.mark.parametrize("count", [2, 3, 4])
def test_train_never_empties_dev_or_test(count):
    assert sorted(assign(durations(*[10] * count), 0.98).values()) == [DEV, TEST, *[TRAIN] * (count - 2)]
