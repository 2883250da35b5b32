import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from karawan.core import threads


@given(st.integers(0, 200))
def test_results_keep_their_order(count):
    assert list(threads.mapped(str, range(count))) == list(map(str, range(count)))


def test_it_works_only_a_little_ahead():
    numbers = itertools.count()
    assert next(threads.mapped(str, numbers)) == "0"
    assert next(numbers) < 200


def test_a_failure_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(threads.mapped(lambda number: 1 / (number - 70), range(100)))
