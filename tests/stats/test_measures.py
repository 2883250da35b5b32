"""Each measure against a case small enough to work out on paper."""

import math
import statistics
from collections import Counter
from datetime import date, timedelta
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from karawan.releases.labels import Labels
from karawan.stats import history, standing
from karawan.stats.measures import meaning, outliers, words
from karawan.stats.measures.clips import Clip, Sentence, Voice


def counted(**texts):
    return {name: Counter(text.split()) for name, text in texts.items()}


@given(st.lists(st.sampled_from("abcde"), min_size=3, max_size=9))
def test_the_sample_ratio_is_the_mean_over_every_possible_sample(tokens):
    every = statistics.mean(len(set(sample)) / 3 for sample in combinations(tokens, 3))
    assert words.sample_ratio(Counter(tokens), 3) == pytest.approx(every)


def test_the_sample_ratio_holds_still_while_the_plain_ratio_falls():
    tokens = np.random.default_rng(0).zipf(1.3, 60_000).astype(str)
    small, large = (words.richness(1, Counter(tokens[:size])) for size in (3_000, 60_000))
    assert large.ratio < 0.6 * small.ratio
    assert large.sample_ratio == pytest.approx(small.sample_ratio, rel=0.05)


def test_lexical_similarity_weighs_rare_words_up():
    found = words.similarity(counted(EG="aa aa bb و", SY="aa cc", YE="dd و"))
    common, rare = math.log(4 / 3) + 1, math.log(4 / 2) + 1
    expected = 2 * common * common / (math.hypot(2 * common, rare) * math.hypot(common, rare))
    assert found["EG"]["SY"] == found["SY"]["EG"] == pytest.approx(expected)
    assert found["EG"]["YE"] == 0
    assert found["YE"]["YE"] == pytest.approx(1)


def test_lexical_similarity_keeps_only_the_terms_that_vary_most():
    countries = counted(EG="the the the xx xx", SY="the the the yy yy")
    assert words.similarity(countries)["EG"]["SY"] > 0.5
    assert words.similarity(countries, top_terms=2)["EG"]["SY"] == 0
    assert words.similarity(countries, top_terms=1)["EG"]["SY"] is None


def test_a_country_without_terms_is_like_no_other():
    found = words.similarity(counted(EG="aa", SY="aa", YE="و"))
    assert found["EG"] == {"EG": 1, "SY": 1, "YE": None}


def test_distinctive_words_are_ranked_by_how_far_they_exceed_their_share():
    ours, theirs = "a " * 6 + "b " * 3 + "c c once", "a " * 2 + "c " * 10
    north, south = words.distinctions(counted(north=ours, south=theirs))
    # Each side has half the tokens. G² is 2·3·ln 2 = 4.2 for b, and 2·(6·ln 1.5 + 2·ln 0.5) = 2.1 for a.
    assert north == words.Distinction("north", vocabulary=4, exclusive=2, most_typical=["b", "a"])
    assert south == words.Distinction("south", vocabulary=2, exclusive=0, most_typical=["c"])


def test_semantic_similarity_is_the_cosine_between_centroids():
    vectors = {"x": [1, 0], "y": [0, 1]}
    pools = {
        "EG": [f"x{n}" for n in range(30)],
        "SY": [f"{axis}{n}" for axis in "xy" for n in range(5)],
        "YE": ["y0"],
    }
    found = meaning.compare(pools, lambda texts: np.array([vectors[text[0]] for text in texts]), 200)
    assert found.sample == 10
    assert found.similarity.keys() == {"EG", "SY"}
    assert found.similarity["EG"]["SY"] == pytest.approx(math.cos(math.pi / 4))


def test_semantic_similarity_averages_five_different_draws():
    pools = {"EG": [f"e{n}" for n in range(10)], "SY": [f"s{n}" for n in range(5_000)]}
    asked = []

    def embed(texts):
        """Egypt and one Syrian sentence point along one axis, and the rest along the other."""
        asked.extend(texts)
        return np.array([[1, 0] if text[0] == "e" or text == texts[-1] else [0, 1] for text in texts])

    found = meaning.compare(pools, embed, 200)
    assert len(asked) == len(set(asked)) == 10 + 5 * 10
    assert found.similarity["EG"]["SY"] == pytest.approx(1 / math.hypot(1, 9) / 5)
    assert meaning.compare(pools, embed, 200) == found


def clip(name, seconds, count=10, country="EG", subset="dialectal"):
    return Clip(name, seconds, Voice("v", country, country), Sentence("", count, "dialect", subset))


USUAL = [clip(f"usual {n}", seconds) for n, seconds in enumerate([4, 5, 6.25] * 7)]


def test_outliers_are_far_from_the_median_in_length_or_rate():
    odd = [clip("long", 50, 100), clip("short", 1, 2), clip("fast", 5, 45), clip("slow", 5, 3)]
    found = outliers.find([*USUAL, *odd, clip("a little long", 12, 24)])
    assert [(each.recording_id, each.kind) for each in found] == [(c.id, c.id) for c in odd]
    # The median is 5 s, and the median distance from it is a factor of 1.25.
    assert found[0].score == pytest.approx(math.log(10) / (1.4826 * math.log(1.25)))


def test_outliers_are_judged_within_their_own_country_and_subset():
    others = [clip("a", 50, subset="accented")] * 10 + [clip("b", 50, country="YE")]
    assert outliers.find(USUAL + others) == []


def test_a_small_difference_from_identical_clips_is_no_outlier():
    assert outliers.find([clip("same", 5)] * 20 + [clip("near", 5.5)]) == []


@given(st.lists(st.tuples(st.sampled_from(["EG", "YE"]), st.dates(date(2025, 1, 1), date(2027, 1, 1)))))
def test_progress_at_each_step_is_all_that_came_by_then(takes):
    made = history.accumulated([(country, day, 1.0) for country, day in takes])
    assert len(made.steps) <= history.MAX_STEPS
    for country, hours in made.hours.items():
        days = [day for each, day in takes if each == country]
        assert hours == [
            sum(day < date.fromisoformat(step) + timedelta(1) for day in days) for step in made.steps
        ]
        assert hours[-1] == len(days)


@pytest.mark.parametrize(("hours", "unit", "drawn"), [(0.05, "Minutes", 3), (2, "Hours", 2)])
def test_a_young_corpus_is_drawn_in_minutes(session, hours, unit, drawn):
    (series,) = standing.hours_chart("", {"Egypt": hours}, Labels.load(session)).series
    assert (series.name, series.values) == (unit, [drawn])
