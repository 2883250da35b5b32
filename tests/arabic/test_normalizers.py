import pytest
from hypothesis import given
from hypothesis import strategies as st

from karawan.arabic.normalizers import bulbul, leaderboard


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("نعم،لا.", "نعملا"),
        ("مسؤول عن البيئة", "مسوول عن البيية"),
        ("و و ذهب", "وو ذهب"),
        ("جاء و و و ذهب", "جا وو وذهب"),
        ("٢٠٢٤ و ۱۲", "2024 و۱۲"),
        ("ڤيديو Hello پاريس", "فيديو Hello باريس"),
        ("جمـــيلٌ «جدًّا»", "جمـــيل «جدا»"),
        ("هٰذا ﻻ ٱلآن", "هٰذا ﻻ ٱلان"),
        (" ذهب\tو ", "ذهب و"),
    ],
)
def test_leaderboard(text, expected):
    assert leaderboard(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("جمـــيلٌ «جدًّا»!", "جميل جدا"),
        ("أحمد إلى آخر ٱلليل", "احمد الى اخر الليل"),
        ("مسؤول عن البيئة", "مسؤول عن البيئة"),
        ("٢٠٢٤ و ۱۲ ٪", "2024 و 12"),
        ("ﻻ\u200f  شيء 😀 Hello", "لا شيء Hello"),
    ],
)
def test_bulbul(text, expected):
    assert bulbul(text) == expected


@given(st.text(st.characters(min_codepoint=0x20, max_codepoint=0x6FF, categories=["Lo", "P", "N", "Z", "S"])))
def test_bulbul_leaves_its_own_output_alone(text):
    assert bulbul(bulbul(text)) == bulbul(text)
