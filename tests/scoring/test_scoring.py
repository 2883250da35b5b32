from collections import Counter

import jiwer
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from karawan.scoring import alignment, estimates, figures
from karawan.scoring.counts import Counts, count, total
from karawan.scoring.estimates import Estimate

texts = st.lists(st.text("ابتو", min_size=1, max_size=3), max_size=8).map(" ".join)


def edits(output):
    return output.substitutions + output.deletions + output.insertions


@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=5))
def test_counts_agree_with_jiwer(pairs):
    said, written = map(list, zip(*pairs, strict=True))
    words, letters = jiwer.process_words(said, written), jiwer.process_characters(said, written)
    assert total(count(*pair) for pair in pairs) == Counts(
        len(pairs),
        edits(words),
        sum(map(len, words.references)),
        edits(letters),
        sum(map(len, letters.references)),
    )


@given(texts, texts)
def test_an_alignment_keeps_both_texts_and_has_the_fewest_edits(said, written):
    pairs = alignment.aligned(said, written)
    assert [word for word, _ in pairs if word] == said.split()
    assert [word for _, word in pairs if word] == written.split()
    assert sum(a != b for a, b in pairs) == count(said, written).word_errors


def test_letters_are_confused_only_within_words_that_are_nearly_right():
    words = alignment.word_confusions([("قال صباح", "ال سباح"), ("صباح جميل", "سباح شو"), ("نعم", "نعم لا")])
    assert words == {("قال", "ال"): 1, ("صباح", "سباح"): 2, ("جميل", "شو"): 1}
    assert alignment.letter_confusions(words) == Counter({("ص", "س"): 2, ("ق", ""): 1})


def test_with_equal_speakers_the_jackknife_is_students_t():
    first, second = [30, 42, 35, 51, 38], [28, 37, 36, 44, 31]
    tallies = [{str(n): (errors, 100) for n, errors in enumerate(each)} for each in (first, second)]
    rate, paired = estimates.contrast((1, tallies[0])), estimates.contrast((1, tallies[0]), (-1, tallies[1]))
    assert rate.interval == pytest.approx(tuple(stats.ttest_1samp(first, 0).confidence_interval()))
    assert paired.p_value == pytest.approx(stats.ttest_rel(first, second).pvalue)


@pytest.mark.parametrize("speakers", [3, 8])
def test_intervals_of_a_mean_over_countries_cover_the_truth(speakers):
    random, covered = np.random.default_rng(0), 0

    def country(rate):
        words = random.integers(50, 600, speakers)
        errors = random.binomial(words, random.beta(20 * rate, 20 * (1 - rate), speakers))
        return estimates.contrast((1, {str(n): (int(errors[n]), int(words[n])) for n in range(speakers)}))

    for _ in range(400):
        low, high = estimates.mean([country(0.3), country(0.5), country(0.7)]).interval
        covered += low < 50 < high
    assert 0.91 < covered / 400 < 0.985


def test_one_speaker_or_unknown_speakers_give_no_interval():
    one, other = Counts(1, 1, 4, 2, 20), Counts(1, 3, 4, 6, 20)
    alone, pair = figures.pooled({"a": one}), figures.pooled({"a": one, "b": other})
    assert (alone.wer, alone.has_few_speakers) == (Estimate(25), True)
    assert pair.wer.margin > 0
    assert figures.mean([alone, pair]).wer == Estimate(37.5)
    assert figures.pooled({"a": one, figures.UNKNOWN_SPEAKER: other}).wer == Estimate(50)
    assert figures.pooled({"a": Counts(1, 2, 0, 5, 0)}) is None
