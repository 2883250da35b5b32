import itertools
import random

from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz import fuzz

from benchmarks.filling import sentences
from karawan.arabic import forms
from karawan.prompts import duplicates, screening
from karawan.prompts.reading.files import read_text


def test_spelling_and_small_changes_make_duplicates():
    text = """أنا رايح المدرسة بكرة الصبح
    انا رايح، المدرسه بكره الصبح!
    أنا رايح للمدرسة بكرة الصبح
    أنا رايح السوق بكرة بالليل
    هو جه هنا
    هي جت هنا"""
    lines = screening.screen(read_text(text), "dialect")
    assert [line.reason for line in lines] == [None, "duplicate", "near_duplicate", None, None, None]
    assert lines[2].twin == lines[0].text


def test_a_line_that_is_ready_wins_over_its_held_twin():
    lines = screening.screen(
        read_text("أنا رايح المدرسة بكرة الصبح ok\nأنا رايح المدرسة بكرة الصبح"), "dialect"
    )
    assert [line.reason for line in lines] == ["near_duplicate", None]


def test_nearly_all_planted_near_duplicates_are_found():
    rng = random.Random(0)
    keys = [forms.duplicate_key(each) for each in itertools.islice(sentences(rng), 3000)]
    originals = [n for n, key in enumerate(keys) if len(key) >= 30]
    for n in originals:
        at = rng.randrange(len(keys[n]))
        keys.append(keys[n][:at] + "ءءء" + keys[n][at + 1 :])
    found = duplicates.twins(keys, settled=3000)
    assert sum(found.get(3000 + i) == n for i, n in enumerate(originals)) > 0.98 * len(originals)


@given(st.lists(st.text("اب", min_size=14, max_size=22), max_size=30), st.integers(0, 5))
def test_every_twin_is_earlier_similar_and_kept(keys, settled):
    found = duplicates.twins(keys, settled)
    for later, stays in found.items():
        assert stays < later
        assert later >= settled
        assert stays not in found
        assert fuzz.ratio(keys[later], keys[stays]) >= duplicates.SIMILAR_PERCENT
    kept = [key for n, key in enumerate(keys) if n >= settled and n not in found]
    assert len(kept) == len(set(kept) - set(keys[:settled]))
