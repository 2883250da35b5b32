"""Finding email addresses and phone numbers, and telling the latter from dates and amounts."""

import re

_PROVIDER = "(?i:gmail|hotmail|yahoo|outlook|icloud)"
EMAIL = (
    r"(?<!\S)\S*?(?:\w(?:@ ?| @ | ?\[at\] ?| ?\(at\) ?)[A-Za-z0-9-]+ ?\.[A-Za-z]"
    rf"|\w ?@ ?{_PROVIDER}|[A-Za-z0-9] at {_PROVIDER})\S*"
)
# Commas and colons also part times and lists, so with them only a leading 0 or + tells a phone number.
LONG_NUMBER = r"(?:\+|(?<!\d)(?<!\d[.,:٫٬،])[0٠])\d(?:\W{0,3}\d){7,}|\d(?:(?:[-. ()_]{1,3}|/)?\d){6,}"

_YEAR = r"(?:[1١]\d|20|٢٠)\d\d"
_DAY = rf"(?:(?:\d\d?[-./]){{2}}{_YEAR}|{_YEAR}(?:[-./]\d\d?){{2}})"
# Days, or a day and the hour of a time.
_DAYS = re.compile(rf"{_DAY}(?:[-/. ]+{_DAY})*|{_DAY}[- ]+\d\d?")
_YEARS = re.compile(rf"(?:{_DAY}|{_YEAR})(?:[-/. ]+(?:{_DAY}|{_YEAR}))+")

# Three figures at most, and then zeros. A phone number has more to remember.
_ROUND = r"(?![0٠])\d(?:[. ]?\d){0,2}(?:[. ]?[0٠]){3,}"
_ROUND_AMOUNT = re.compile(rf"{_ROUND}(?: ?- ?{_ROUND})?")
# Seven figures at most, or a range of two amounts.
_AMOUNT = re.compile(r"(?![0٠])(?:(?:\d{1,7}|\d[. ]\d{3}[. ]\d{3})(?:\.\d\d?)?|\d{1,6} ?- ?\d{1,6})")
_UNIT = re.compile(
    r" ?(?:[$€£]|(?:ريال|جنيه|دينار|درهم|دراهم|دولار|لير|يورو|شيكل|شيقل|فرنك|سنتيم|مليم|[أا]وقي"
    r"|نسم|شخص|متر|كيلو|طن|برميل|مشاهد|متابع)(?:[اةه]|ات)?\b)"
)
_CALLING = re.compile(
    "رقم|[أا]رقام|تصل|تصال|تواصل|كلم|واتس|جوال|هاتف|تل[ي]?فون|موبايل|نمر[ةهت]|للطلب|للحجز"
    r"|\b[وف]?(?:دق|رن|ابع[تث])"
)


def is_phone(number: re.Match[str]) -> bool:
    """Judge a match of `LONG_NUMBER`. In doubt it is a phone number, since none may reach a prompt."""
    digits, line = number[0], number.string
    if _DAYS.fullmatch(digits):
        return False
    has_unit = _UNIT.match(line, number.end()) or line.endswith(("$", "€", "£"), 0, number.start())
    is_amount = _ROUND_AMOUNT.fullmatch(digits) or (has_unit and _AMOUNT.fullmatch(digits))
    return bool(_CALLING.search(line)) or not (is_amount or _YEARS.fullmatch(digits))
