"""The cleaning rules, in order of precedence. Each one mends one kind of noise in a line."""

import html
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

from karawan.arabic.forms import CONTROLS, DIACRITICS, LETTERS, TATWEEL
from karawan.errors import N_
from karawan.prompts import contacts, stretching

NAMES = {
    "emoji": N_("Emoji"),
    "direction_marks": N_("Direction marks"),
    "unicode": N_("Unicode forms"),
    "tatweel": N_("Tatweel"),
    "diacritics": N_("Diacritics"),
    "html": N_("HTML"),
    "contact": N_("Contact details"),
    "links": N_("Links"),
    "mentions": N_("Mentions and names"),
    "hashtags": N_("Hashtag marks"),
    "emoticons": N_("Emoticons"),
    "parentheses": N_("Parentheses"),
    "digits": N_("Digits"),
    "latin": N_("Latin words"),
    "symbols": N_("Symbols and quotation marks"),
    "whitespace": N_("Spacing"),
    "punctuation": N_("Punctuation"),
    "laughter": N_("Laughter"),
    "repeats": N_("Repeated letters"),
}


@dataclass(frozen=True)
class Rule:
    code: str
    # The rule is tried only on a line with one of these characters, or on every line if it is None.
    trigger: str | None
    mend: Callable[[str], str]
    # True for MSA and Classical alone, and False for dialect alone.
    formal: bool | None = None
    # What it leaves may not be a whole sentence, so a person must look. A function says so line by line.
    doubtful: bool | Callable[[str], bool] = False

    def doubts(self, text: str) -> bool:
        return self.doubtful(text) if callable(self.doubtful) else self.doubtful


def _sub(pattern: str, replacement: str | Callable[[re.Match[str]], str] = " ") -> Callable[[str], str]:
    return partial(re.compile(pattern).sub, replacement)


# `\b` takes a vowel mark for the end of a word.
_START, _END = f"(?<![{LETTERS}{DIACRITICS}])", f"(?![{LETTERS}{DIACRITICS}])"
_PUNCTUATION = ".،؛:!؟"
_ARABIC_MARKS = {"?": "؟", ";": "؛", ",": "،", "|": "،"}
_UNITS = "%٪$€£°+=×/٫٬"
_LATIN = "[A-Za-z]"
_PICTURES = "[©®\u203c-\u3299\ufe0f\U0001f000-\U000e007f]"
# What Persian and Urdu keyboards type. Their yeh loses its dots at the end of a word.
_ARABIC_FORMS = dict(zip("یکھہە۰۱۲۳۴۵۶۷۸۹–—\u2044", "يكههه٠١٢٣٤٥٦٧٨٩--/", strict=True))
_LOOK_ALIKE = re.compile(f"[{''.join(_ARABIC_FORMS)}]")
_FINAL_YEH = re.compile(f"ی{_END}")

_LINK = (
    r"(?i)(?:https?:|www\.)[!-~]*(?:(?<=[/=])\S*)?"
    r"|(?<![a-z0-9@.-])[a-z0-9.-]+\.(?:(?:com|net|org|info|edu|gov|me|ly|io|co)\b[!-~]*|[a-z]{2,6}/\S*)"
)
_HANDLE = rf"@(?: (?={_LATIN}))?[\w{DIACRITICS}]+(?:[.-][A-Za-z0-9_]+)*"
# What people write before a handle that has no @.
_ACCOUNT = f"(?:سناب|[اإ]نست[اقغج]|تويتر|تيك ?توك|تي?لي?[جغق]رام|حسابي|يوزر)[{LETTERS}]*(?: شات)?"
# Words that need the next one, and prefixes that a quotation mark may part from their word.
_PARTICLE = f"{_START}(?:يا|مع|من|عن|على|في|إلى|الى|[وبل])"
_PREFIX = f"{_START}(?:[وف]?(?:[بك]?ال|لل|[بلك])|[وف])[{DIACRITICS}]?"
_ENDS_IN_PREFIX = re.compile(f"{_PREFIX}$")
_ASIDE = r"\([^()]*\)|\[[^\[\]]*\]"
_GOES_ON = f"(?=[ :]*[{LETTERS}])"


@lru_cache(maxsize=4096)
def _without_emoji(run: str) -> str:
    import emoji

    return emoji.replace_emoji(run, " ")


def _normalised(text: str) -> str:
    text = unicodedata.normalize("NFKC", text.replace("ﷺ", " ﷺ ").replace("ﷻ", " ﷻ "))
    return _LOOK_ALIKE.sub(lambda match: _ARABIC_FORMS[match[0]], _FINAL_YEH.sub("ى", text))


def _gap(match: re.Match[str]) -> str:
    """Return what takes a mark's place: nothing inside و"كتاب", and a space elsewhere."""
    return "" if _ENDS_IN_PREFIX.search(match.string, max(match.start() - 5, 0), match.start()) else " "


def _one_mark(match: re.Match[str]) -> str:
    marks = match[0]
    return ("؟" if "؟" in marks else "،" if ".." in marks else marks.strip()[0]) + " "


def _trimmed(text: str) -> str:
    """Trim both edges, but for a question mark: it tells the reader how the sentence sounds."""
    text = text.lstrip(f"{_PUNCTUATION} -")
    body = text.rstrip(f"{_PUNCTUATION} -")
    return f"{body}؟" if "؟" in text[len(body) :] else body


RULES = (
    # A post that was cut short ends in an ellipsis, often with a link to the rest.
    Rule("punctuation", "…", _sub(f'…(?: ?https://t\\.co/\\S*|(?<=[{LETTERS}]…))"?$'), doubtful=True),
    Rule("links", "/", _sub(r"\.\.\. ?https://t\.co/\S*$"), doubtful=True),
    # Ahead of normalisation, which would spell ™ out.
    Rule("emoji", _PICTURES, _sub(f"{_PICTURES}+", lambda run: _without_emoji(run[0]))),
    Rule("direction_marks", f"[{CONTROLS}]", _sub(f"[{CONTROLS}]+", "")),
    Rule("unicode", f"[^ -~{_PUNCTUATION}]", _normalised),
    Rule("tatweel", TATWEEL, _sub(f"{TATWEEL}+", "")),
    Rule("diacritics", f"[{DIACRITICS}]", _sub(f"[{DIACRITICS}]+", ""), formal=False),
    # Exports write a post's line breaks out.
    Rule("whitespace", r"\\", _sub(r"\\[nrt](?![A-Za-z])")),
    Rule("html", "&", html.unescape),
    Rule("html", "<", _sub(r"(?is)<(script|style)\b.*?</\1>|<!--.*?-->")),
    Rule("html", "<", _sub(r"(?i)</?(?:[biu]|em|strong|span|font)\b[^<>@]*>", "")),
    Rule("html", "<", _sub(r"<[/!]?[A-Za-z][^<>]*>")),
    Rule("contact", r"[@(\[t]", _sub(contacts.EMAIL)),
    Rule("links", _LATIN, _sub(_LINK)),
    Rule("mentions", "@", _sub(f"({_PARTICLE}) {_HANDLE}", r"\1 "), doubtful=True),
    # Between two words, a name is usually part of the sentence.
    Rule("mentions", "@", _sub(f"(?<=[{LETTERS}]) +{_HANDLE}(?= +[{LETTERS}])"), doubtful=True),
    Rule("mentions", "@", _sub(f"(?:RT )?{_HANDLE}:?")),
    Rule("contact", r"\d", _sub(contacts.LONG_NUMBER, lambda n: " " if contacts.is_phone(n) else n[0])),
    Rule("hashtags", "#", _sub(r"#[A-Za-z]\w*(?=(?:\W*#\w+)*\W*$)")),
    # A row of hashtags is a list of topics, and seldom reads as part of the sentence.
    Rule("hashtags", "#", _sub(r"#(\w+) *#(?=\w+\W*$)", r" \1 "), doubtful=True),
    Rule("hashtags", "#", _sub(r"#+", _gap)),
    Rule("mentions", "_", _sub(r"(?a)\b(?=\w*[A-Za-z])(?=\w*_)\w{4,}")),
    Rule("mentions", _LATIN, _sub(f"({_ACCOUNT}[ :]+)[A-Za-z][A-Za-z0-9.]*", r"\1"), doubtful=True),
    Rule("hashtags", "_", _sub(f"(?<=[{LETTERS}])_(?=\\w)")),
    Rule(
        "emoticons",
        r"[:;=<^_xX]",
        _sub(r"(?<!\d)[:;=]['^-]?(?:[()|*$/\\]+|[DPpOoSsVv3]+\b)|</?3+\b|\b(?:[xX]D+|[oOT][_.][oOT])\b"),
    ),
    # Commentaries put the text that they explain in parentheses, and go on from it.
    Rule("parentheses", r"\(", _sub(rf"^\W*\( ?[{LETTERS}][^() ]* [{LETTERS}][^()]*\)"), True, doubtful=True),
    Rule(
        "parentheses",
        r"[(\[]",
        _sub(rf"[(\[] ?[{LETTERS}]+[{DIACRITICS}][^()\[\]]*[)\]]{_GOES_ON}"),
        doubtful=True,
    ),
    # After a particle or a colon, parentheses are quotation marks, and the sentence needs their words.
    Rule("parentheses", r"[(\[]", _sub(f"({_PARTICLE}|{_PREFIX}|:) *(?:{_ASIDE})", r"\1 "), doubtful=True),
    Rule("parentheses", r"[(\[]", _sub(_ASIDE)),
    # A list's numbering, and a number or Latin words after the sentence's end, are no part of it.
    Rule("digits", r"\d", _sub(r"^\W*\d+ ?[-.)/](?! ?\d)")),
    Rule("digits", r"\d", _sub(r"(?<=\D\D\D[.!؟])[\d\s/.-]*\d\W*$"), formal=True),
    Rule("latin", _LATIN, _sub(f"(?<=[{LETTERS}]{{2}})( ?[.!؟|]+) +[A-Za-z][ -~]*$", r"\1")),
    Rule("laughter", _LATIN, _sub(r"(?i)\b(?:lo+l|lmao|mdr+|h{3,}|a?(?:h+[ae]){2,}h*)\b")),
    Rule("punctuation", "[?;,|]", _sub(r"[?;|]|,(?!\d)|(?<!\d),", lambda mark: _ARABIC_MARKS[mark[0]])),
    Rule("symbols", "[\"'«»“”‘’]", _sub("[\"'«»“”‘’]+", _gap)),
    Rule(
        "symbols",
        f"[^\\w{DIACRITICS}{_PUNCTUATION}]|_",
        _sub(f"[^\\w\\s{DIACRITICS}{_PUNCTUATION}{_UNITS},-]+|_+"),
    ),
    # Forms address both genders as الطالب/ة.
    Rule("symbols", "/", _sub(f"(?<=[{LETTERS}])/(?:ة|ات){_END}", "")),
    Rule("symbols", f"[{_UNITS}]", _sub(rf"[{_UNITS}](?<!\d.)(?<!\d .)(?! ?\d)")),
    Rule(
        "diacritics",
        f"[{DIACRITICS}]",
        _sub(f"[{DIACRITICS}](?<![{LETTERS}{DIACRITICS}].)[{DIACRITICS}]*", ""),
    ),
    Rule("whitespace", r"\s", _sub(r"\s")),
    Rule("whitespace", None, lambda text: " ".join(text.split()) if "  " in text else text.strip()),
    Rule("punctuation", f"[{_PUNCTUATION}-]", _trimmed),
    Rule("punctuation", "-", _sub("-(?: ?-)+", "-")),
    Rule("punctuation", f"[{_PUNCTUATION}]", _sub(f"[{_PUNCTUATION}](?: ?[{_PUNCTUATION}])+ ?", _one_mark)),
    Rule("whitespace", f"[{_PUNCTUATION}]", _sub(f" (?=[{_PUNCTUATION}])", "")),
    Rule("whitespace", f"[{_PUNCTUATION}]", _sub(f"[{_PUNCTUATION}](?=[{LETTERS}])", r"\g<0> ")),
    Rule(
        "laughter",
        None,
        _sub(
            f"[هخ](?<![{LETTERS}{DIACRITICS}].)"
            f"(?:(?:[هخ]+|ي(?:هي){{2,}}|(?:[اعأء]+ه+)+[اعأء]|[هخ]{{2}}[هخاعي]+){_END}|ه{{3,}})"
        ),
    ),
    # Laughter typed onto a word looks just like a stretched last letter.
    Rule("laughter", None, _sub("ه(?<![له]ه)هههه+", "ه"), doubtful=True),
    Rule("repeats", None, stretching.shortened, doubtful=stretching.is_unsure),
)
