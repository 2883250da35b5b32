import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from karawan.arabic import forms
from karawan.prompts import rules
from karawan.prompts.cleaning import REASONS, Fate, clean

VARIETIES = ["dialect", "msa", "classical"]


@pytest.mark.parametrize(
    ("raw", "cleaned", "rule"),
    [
        ("ﺍﻟﺠﻮ ﺣﻠﻮ ﺍﻟﻴﻮﻡ", "الجو حلو اليوم", "unicode"),
        ("کیف حالك حتی الآن", "كيف حالك حتى الآن", "unicode"),
        ("الجَوُّ حِلْو اليوم", "الجو حلو اليوم", "diacritics"),
        ("الجـــو حلـو اليوم", "الجو حلو اليوم", "tatweel"),
        ("\u202bالجو\u200f حلو اليوم\u202c", "الجو حلو اليوم", "direction_marks"),
        ("<p>الجو <b>ح</b>لو<br>اليوم&nbsp;</p>", "الجو حلو اليوم", "html"),
        ("الجو حلو اليوم<script>alert('س')</script>", "الجو حلو اليوم", "html"),
        ("الجو (يعني (تقريبا)) حلو [1] اليوم", "الجو حلو اليوم", "parentheses"),
        ("الجو😍حلو 👩🏽‍🌾 اليوم ❤️™", "الجو حلو اليوم", "emoji"),
        ("الجو :( حلو :-) اليوم xD <3", "الجو حلو اليوم", "emoticons"),
        ("الجووووو حلووو اليوم", "الجو حلو اليوم", "repeats"),
        ("واللللله مممممكن بالللليل", "والله ممكن بالليل", "repeats"),
        ("اللهههه مممرحبا يالللله", "الله مرحبا يالله", "repeats"),
        ("الأكل يجننننن، شو السبببب المتكررررر", "الأكل يجنن، شو السبب المتكرر", "repeats"),
        ("وجهههم حلو ومشششش كتيررر", "وجههم حلو ومش كتير", "repeats"),
        ("الحمدللللله، انشالللله مممكككن ياالللله", "الحمدلله، انشالله ممكن ياالله", "repeats"),
        ("ااالللله يحقققق التغييييير للمصرييين", "الله يحقق التغيير للمصريين", "repeats"),
        ("قالللل واحدددد جميييل ومرررره حلويييين", "قال واحد جميل ومره حلوين", "repeats"),
        ("هيهيهي هي حلوة اليوم", "هي حلوة اليوم", "laughter"),
        ("الجو حلو\\nاليوم", "الجو حلو اليوم", "whitespace"),
        ("@ some-one الجو حلو اليوم", "الجو حلو اليوم", "mentions"),
        ("لازم الطالب/ة يحضر ½ الوقت", "لازم الطالب يحضر 1/2 الوقت", "symbols"),
        ("هههههه الجو هاهاها حلو خخخخ اليوم lol", "الجو حلو اليوم", "laughter"),
        ("  الجو\t حلو  اليوم ", "الجو حلو اليوم", "whitespace"),
        ("...الجو حلو اليوم!!!", "الجو حلو اليوم", "punctuation"),
        ("عاجل | الجو حلو اليوم", "عاجل، الجو حلو اليوم", "punctuation"),
        ("الجو حلو ,صح???!", "الجو حلو، صح؟", "punctuation"),
        ("الجو حلو https://example.org/a?b=0123456789 اليوم www.example.org", "الجو حلو اليوم", "links"),
        ("RT @some_one: @أحمد الجو حلو اليوم", "الجو حلو اليوم", "mentions"),
        ("الجو حلو اليوم some_one99", "الجو حلو اليوم", "mentions"),
        ("الجو حلو في #شرم_الشيخ #Egypt", "الجو حلو في شرم الشيخ", "hashtags"),
        ('قرأت "الأيام" و"الحرافيش', "قرأت الأيام والحرافيش", "symbols"),
        ("12- الجو حلو اليوم", "الجو حلو اليوم", "digits"),
        ("الجو حلو اليوم. Sent from my phone", "الجو حلو اليوم", "latin"),
    ],
)
def test_each_kind_of_noise_goes(raw, cleaned, rule):
    line = clean(raw, "dialect")
    assert (line.text, line.fate) == (cleaned, Fate.READY)
    assert rule in line.rules


@pytest.mark.parametrize(
    "sentence",
    [
        "والله ممكن نروح بالليل",
        "رحت و جيت ع البيت ب سرعة",
        "گال چان ڤيديو پاسپور ڨال ݣاع",
        "وجهه يشبهه وتتتابع الأيام",
        "قررت أن أشكر الممثل، فهل هذا هو؟",
        "ها هو أخخ الكبير",
        "دفعت 3.5 جنيه الساعة 10:30 بخصم 50%",
        "الدوام 08:30 - 10:30 والراتب 1,050,000 ليرة",
        "سافرت يوم 12/05/2020 وبقيت 1990-1995 هناك",
        "البيت ثمنه 2500000 والسيارة 1.250.500 ليرة",
        "دفعت في الأرض ١٢٣٤٥٦٧ ريال وفي البناء 1 000 000 وللعامل 1500 - 2000 جنيه",
        "حدثني عن الدوري في سنوات 2019 2020 2021 وعن موسم 2021/2022",
        "وصلنا المطار متأخرين يوم 12/05/2020 10:30",
    ],
)
def test_real_words_survive(sentence):
    line = clean(sentence, "dialect")
    assert (line.text, line.fate, line.rules) == (sentence, Fate.READY, [])


def test_a_letter_that_may_be_doubled_is_kept_for_a_person_to_see():
    line = clean("أحسن مممثل هو الللورد", "dialect")
    assert (line.text, line.fate) == ("أحسن ممثل هو اللورد", Fate.HELD)


def test_a_formal_prompt_keeps_its_vowels_and_its_transcript_has_none():
    line = clean("17 - وَجْهُهُ يُشْبِهُ الْقَمَرَ .( 9 / 482 )", "classical")
    assert (line.text, line.fate) == ("وَجْهُهُ يُشْبِهُ الْقَمَرَ", Fate.READY)
    assert forms.transcript(line.text) == "وجهه يشبه القمر"


@pytest.mark.parametrize(
    ("raw", "variety", "fate", "reason"),
    [
        ("وصل ٣٠ طالبا إلى المدرسة", "msa", Fate.HELD, "digits"),
        ("انتهت الحرب في عام 1945.", "msa", Fate.HELD, "digits"),
        ("وصل 30 طالب المدرسة", "dialect", Fate.READY, None),
        ("نزلت الـ update الجديد امبارح", "dialect", Fate.HELD, "latin"),
        ("رحت السوق مع @friend امبارح", "dialect", Fate.HELD, "cut"),
        ("رحت السوق واشتريت حاجات كت… https://t.co/abc", "dialect", Fate.HELD, "cut"),
        ("ضيفوني على سنابي ahmed99 يا شباب", "dialect", Fate.HELD, "cut"),
        ("عندي @name كبير فيك", "dialect", Fate.HELD, "cut"),
        ("وَ ( لَا ) يَصِحُّ وَقْفُ الدَّارِ", "classical", Fate.HELD, "cut"),
        ("رايح للـ(جامعة) بكرة الصبح", "dialect", Fate.HELD, "cut"),
        ("قال المدرب: (لن نستسلم) بعد المباراة", "msa", Fate.HELD, "cut"),
        ("رحت السوق واشتريت حاجات كت... https://t.co/abc", "dialect", Fate.HELD, "cut"),
        ("رحت الجامعةامبارح بدري", "dialect", Fate.HELD, "run_together"),
        ("رحت السوق #مصر #تسوق", "dialect", Fate.HELD, "cut"),
        ("رحت السوقواشتريتحاجاتكتير", "dialect", Fate.HELD, "run_together"),
        ("الجو اليوم حررر", "dialect", Fate.HELD, "cut"),
        ("الولد ببببيت جده", "dialect", Fate.HELD, "cut"),
        ("bghit nmchi l dar", "dialect", Fate.DROPPED, "not_arabic"),
        ("تمام 👍", "dialect", Fate.DROPPED, "too_short"),
        ("صدق القائل", "msa", Fate.READY, None),
        ("صدق القائل", "classical", Fate.DROPPED, "too_short"),
        ("كلمة " * 28, "dialect", Fate.DROPPED, "too_long"),
        ("كلمة " * 28, "msa", Fate.READY, None),
        ("كلمة " * 10**5, "msa", Fate.DROPPED, "too_long"),
        ("(" * 200 + "نص هنا" + ")" * 200, "dialect", Fate.DROPPED, "garbled"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_line_is_held_or_dropped_with_its_reason(raw, variety, fate, reason):
    line = clean(raw, variety)
    assert (line.fate, line.reason) == (fate, reason)


@pytest.mark.parametrize(
    "contact",
    [
        "0501234567",
        "+966 50 123 4567",
        "٠١٠-١٢٣٤-٥٦٧٨",
        "(02) 2345 6789",
        "06.12.34.56.78",
        "777 123 456",
        "98 123 000",
        "777123456 - 500 ريال",
        "0500000000 ريال",
        "98765432 شخص ثاني يرد",
        "966501234567 ريال",
        "55443000",
        "كلمني على 2012 1987",
        "دق 55000000",
        "055،123،4567",
        "055,123,4567",
        "+966 / 55 / 123 / 4567",
        "example@gmail",
        "example @gmail.com",
        "example@ mail.org",
        "example at hotmail.com",
        "۰۵۰\u200f۱۲۳ـ۴۵۶۷",
        "0️⃣5️⃣0️⃣1️⃣2️⃣3️⃣4️⃣5️⃣",
        "some.one@example.org",
        "فلان@example.org",
        "someone＠example.org",
        "someone&#64;example.org",
    ],
)
@pytest.mark.parametrize("variety", VARIETIES)
def test_contact_details_drop_the_line_and_are_not_kept(contact, variety):
    line = clean(f"كلمني على {contact} بكرة الصبح", variety)
    assert (line.fate, line.reason) == (Fate.DROPPED, "contact")
    assert not re.search(r"\d{3}|example", line.before + line.text)


PIECES = [
    *"الهموتخيب گَّـ\u200f.،؟!?,:;-_()[]<>\"'#@&%/…😀\ufe0f0٣aX",
    "  ",
    "ههه",
    "&amp;",
    "http://",
    "ﷺ",
    "الله",
]
noise = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=40).map("".join)


@settings(max_examples=600)
@given(noise, st.sampled_from(VARIETIES))
def test_cleaning_twice_changes_nothing_and_leaves_no_noise(raw, variety):
    line = clean(f"قال لي {raw} في البيت", variety)
    again = clean(line.text, variety)
    assert (again.text, again.rules) == (line.text, [])
    assert line.reason in {None, *REASONS}
    assert set(line.rules) <= rules.NAMES.keys()
    assert line.reason != "garbled"
    assert line.text == forms.display(line.text)
    assert not re.search(r"[@#<>()ـ😀]|(?<![\d.])0\d{7}", line.text)


words = st.text("ابتجدرسعفقكلمنويءةگچڤپڨ", min_size=1, max_size=9).filter(
    lambda w: not re.search(r"(.)\1\1", w)
)


@given(
    st.lists(words, min_size=1, max_size=12), st.sampled_from([" 😀 ", " :) ", " هههه ", " <br> ", "\u200f "])
)
def test_noise_between_words_never_harms_them(sentence, between):
    assert clean(between.join(sentence), "dialect").text == " ".join(sentence)
