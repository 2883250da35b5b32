"""Shortening stretched letters, as in حلوووو, without losing one that the word really has twice.

In the patterns here, `_` stands for the second of a pair: `م_كن` is ممكن.
"""

import re
from functools import lru_cache

from karawan.arabic.forms import DIACRITICS, LETTERS, transcript


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


_RUN = re.compile(f"([{LETTERS}])\\1\\1+")
_WORD = re.compile(f"[{LETTERS}{DIACRITICS}]+")

_BEFORE = "[وف]?(?:[بكعه]?ال|لل|[بلعك]|يا)?"
# What makes a verb or a participle of a root.
_DERIVED = f"(?:[وف]?[بحهسل]?[يتن]|{_BEFORE}م|ا(?=ت))ت?"
_AFTER = "(?:[اةهيكت]|ات|وا|ون|ين|نا|ت?(?:ه[ام]?|كم?|ي|ني)|تو)?"

# Words that are misspelled, or are other and rarer words, with the letter once.
_DOUBLED = _any_of(
    "(?:[وف]?[بتع]?|يا?|عبد|نصر|.*ش(?:اء?)?)ال_هم?|(?:.*حمد|.*شكر|.*شاء)?ل_ه|[وف]?(?:يا?|ع)?ال_ي",
    f"{_BEFORE}ال_(?:يل|غ|عب|حظ|قاء|ون|حم){_AFTER}",
    f"{_BEFORE}م_(?:(?:كن|تاز|نو[عن]|تع|يز|اثل|دوح){_AFTER}|(?:لك|رض|ارس)ة)",
    "[وف]?(?:ال|[بل]|ب?[يت]ت?|ات)?سب_(?:ه[ام]?|ا)?",
    f"{_DERIVED}(?:جن|كر|قر|حق|هد|خط|صم|خص)_(?:وا)?",
    "(?:و?ال)?(?:عد|متعد|مل|شل|ضر|قص|حاس|حاب|بجن)_|و?قر_ت|[وف]?[بل]?وجه_[ام]",
    f"{_BEFORE}(?:تغي_ر(?:ات)?|تقي_م|معاي_ر|ملاي_ن|نو_ي[ةه]?|مؤس_(?:ة|ات))",
    f"{_BEFORE}(?:مصر|سور|سعود|[اأ]ردن|يمن|فلسطين|تونس|جزائر|سودان|لبنان|عراق|كويت)ي_ن",
)
_ROOTS_WITH_A_PAIR = (
    "سب|عد|حد|رد|هد|مد|شد|قر|كر|ضر|حر|بر|در|حق|شق|دق|قص|خص|صم|سم|قم|أم|تم|عم|مل|خل|حل|قل|شل|بل|دل|سل"
    "|جن|فن|حن|سن|حس|[أاؤ]س|جس|خط|قط|خف|جف|صح|شك|عز|دب|ذب|حا[سبط]"
)
# Where a pair may be real: a prefix or an ending beside the same letter, or a root that ends in two alike.
_MAYBE_DOUBLED = _any_of(
    f"[وف]?(?:[بتنوفيكل]_.+|[بحهسلكمأي]ت_...+|إل_ي)|{_BEFORE}(?:ال_.+|م_(?:[انر]|رض.*|رات|[ثلستزط].+))",
    f"(?:{_BEFORE}|{_DERIVED}|ا)(?:{_ROOTS_WITH_A_PAIR})_{_AFTER}|{_DERIVED}(?:جد|حب|مر)_{_AFTER}",
    f"{_BEFORE}(?:...+(?<!حلو)ي_ن|جاي_ن|ت.ي_.{_AFTER}|.+[اي]ت_|.+(?:[فجب]|وجو)ه_[ام]?)",
    "[وف]?(?:ل?[أإا]|لك|م|بي|.*يمك)ن_[اي]",
)


def shortened(text: str) -> str:
    if not _RUN.search(text):
        return text
    return _WORD.sub(lambda word: _shortened(word[0])[0], text)


def is_unsure(text: str) -> bool:
    """Say whether a word of `text` could be right with its letter once or twice."""
    return any(_shortened(word)[1] for word in _WORD.findall(text))


@lru_cache(maxsize=4096)
def _shortened(word: str) -> tuple[str, bool]:
    unsure = False

    def letters(run: re.Match[str]) -> str:
        nonlocal unsure
        before, after = (_RUN.sub(r"\1", part) for part in (word[: run.start()], word[run.end() :]))
        as_pair = transcript(f"{before}{run[1]}_{after}")
        # تتتابع is a word.
        if run[0] == "تتت" and not before.strip("وفسلب") and len(after) >= 3:
            return run[0]
        if _DOUBLED.fullmatch(as_pair):
            return run[1] * 2
        if not _MAYBE_DOUBLED.fullmatch(as_pair):
            return run[1]
        unsure = True
        # Three are often a slip for two, and a letter too many is easier to see than one that is lost.
        return run[1] * (2 if len(run[0]) == 3 else 1)

    return _RUN.sub(letters, word), unsure
