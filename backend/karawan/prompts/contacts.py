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
# Years or days, or a day and the hour of a time.
_DATES = re.compile(rf"(?:{_DAY}|{_YEAR})(?:[-/. ]+(?:{_DAY}|{_YEAR}))*|{_DAY}[- ]+\d\d?")

_WHOLE = r"(?![0٠])(?:\d{1,3}(?:[. ]\d{3}){1,4}|\d{1,13})"
_ROUND = r"(?![0٠])(?:\d{1,3}(?:[. ]\d{3}){0,2}[. ]|\d{1,7})[0٠]{3}"
_AMOUNT = re.compile(rf"{_WHOLE}(?:\.\d\d?)?|(?![0٠])\d{{1,6}}[- ]+\d{{1,6}}|{_ROUND} ?- ?{_ROUND}")
_ROUND_AMOUNT = re.compile(rf"{_ROUND}(?: ?- ?{_ROUND})?")
_UNIT = re.compile(
    r" ?(?:[$€£]|(?:ريال|جنيه|دينار|درهم|دراهم|دولار|لير|يورو|شيكل|شيقل|فرنك|سنتيم|مليم|[أا]وقي"
    r"|نسم|شخص|متر|كيلو|طن|برميل|مشاهد|متابع)(?:[اةه]|ات)?\b)"
)
_CALLING = re.compile("رقم|[أا]رقام|تصل|تصال|تواصل|كلم|واتس|جوال|هاتف|تل[ي]?فون|موبايل|نمر[ةهت]|للطلب|للحجز")


def is_phone(number: re.Match[str]) -> bool:
    """Judge a match of `LONG_NUMBER`. In doubt it is a phone number, since none may reach a prompt."""
    digits, line = number[0], number.string
    has_unit = _UNIT.match(line, number.end()) or line.endswith(("$", "€", "£"), 0, number.start())
    return not (
        _DATES.fullmatch(digits)
        or (has_unit and _AMOUNT.fullmatch(digits))
        or (_ROUND_AMOUNT.fullmatch(digits) and not _CALLING.search(line))
    )
