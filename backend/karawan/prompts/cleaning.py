"""Cleaning one line, and judging whether what is left is fit to read aloud."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from karawan.arabic import forms
from karawan.errors import N_
from karawan.prompts.rules import RULES, Rule

# The fewest and the most words of a prompt, by variety. BULBUL's formal sentences average 27.
WORDS = {"dialect": (2, 25), "msa": (2, 40), "classical": (3, 45)}
MAX_LETTERS = 300
MAX_RAW_CHARACTERS = 2000
_MAX_MENDS = 60


class Fate(StrEnum):
    READY = "ready"
    # Becomes a prompt that only a person's own look can approve.
    HELD = "held"
    # Is a prompt of another of the country's dialects already, which will serve this one too.
    SHARED = "shared"
    DROPPED = "dropped"


REASONS = {
    "notice": N_("A notice or attachment of the chat"),
    "contact": N_("Has a phone number or an email address"),
    "not_arabic": N_("Not in Arabic"),
    "too_short": N_("Too short"),
    "too_long": N_("Too long"),
    "garbled": N_("Too tangled to clean"),
    "duplicate": N_("Repeats an earlier line"),
    "near_duplicate": N_("Nearly repeats an earlier line"),
    "in_pool": N_("Already a prompt"),
    "near_pool": N_("Nearly the same as a prompt"),
    "digits": N_("Has a number to write out in words"),
    "latin": N_("Has foreign letters to write in Arabic"),
    "cut": N_("Cleaning may have broken the sentence"),
    "run_together": N_("Has words run together"),
}


@dataclass(slots=True)
class Line:
    """What became of one line of a file. `reason` is a key of REASONS, and `rules` of `rules.NAMES`."""

    number: int
    before: str
    text: str
    rules: list[str]
    fate: Fate = Fate.READY
    reason: str | None = None
    key: str = ""
    # For a duplicate: the text that it repeats, where the lead may see it, and that prompt's id.
    twin: str | None = None
    twin_id: int | None = None

    @property
    def is_new(self) -> bool:
        return self.fate is Fate.READY or self.fate is Fate.HELD


_PLAIN = re.compile("[\u0621-\u063a\u0641-\u064a ]+")
_ARABIC = re.compile(f"[{forms.LETTERS}]+")
# No word is this long, and ة only ever ends one.
_OVERLONG = re.compile(f" [{forms.LETTERS}]{{16}}")
_INNER_ENDING = re.compile(f"ة[{forms.LETTERS}]{{2}}")


def clean(raw: str, variety: str, number: int = 1) -> Line:
    """Apply the first rule that changes the line until none does, so that cleaning twice changes nothing."""
    if len(raw) > MAX_RAW_CHARACTERS:
        return Line(number, f"{raw[:200]}…", "", [], Fate.DROPPED, "too_long")
    formal = variety != "dialect"
    text, doubtful = raw, False
    fired: list[str] = []
    for _ in range(_MAX_MENDS):
        for rule in _rules_for(frozenset(_PLAIN.sub("", text)), formal):
            if (mended := rule.mend(text)) != text:
                break
        else:
            return _judged(Line(number, raw, text, fired), variety, doubtful)
        text, doubtful = mended, doubtful or rule.doubts(text)
        # Most rules leave a space behind, and tidying that is no news.
        if rule.code not in fired and not (fired and rule.code == "whitespace"):
            fired.append(rule.code)
    return Line(number, raw, "", fired, Fate.DROPPED, "garbled")


@lru_cache(maxsize=4096)
def _rules_for(characters: frozenset[str], formal: bool) -> list[Rule]:
    """Return the few rules that can apply to a line with these characters, besides plain letters."""
    triggered = set().union(*map(_triggered_by, characters))
    return [
        rule
        for rule in RULES
        if (rule.trigger is None or rule.trigger in triggered) and rule.formal in (None, formal)
    ]


@lru_cache(maxsize=4096)
def _triggered_by(character: str) -> set[str]:
    return {rule.trigger for rule in RULES if rule.trigger and re.match(rule.trigger, character)}


def _judged(line: Line, variety: str, doubtful: bool) -> Line:
    line.key = key = forms.duplicate_key(line.text)
    foreign = _ARABIC.sub("", key)
    words, (fewest, most) = line.text.count(" ") + 1 - line.text.count(" - "), WORDS[variety]
    if "contact" in line.rules:
        line.fate, line.reason, line.before = Fate.DROPPED, "contact", ""
    elif 2 * len(foreign) > len(key):
        line.fate, line.reason = Fate.DROPPED, "not_arabic"
    elif words < fewest or len(key) < 2 * fewest:
        line.fate, line.reason = Fate.DROPPED, "too_short"
    elif words > most or len(key) > MAX_LETTERS:
        line.fate, line.reason = Fate.DROPPED, "too_long"
    elif foreign and not foreign.isdecimal():
        line.fate, line.reason = Fate.HELD, "latin"
    elif foreign and variety != "dialect":
        line.fate, line.reason = Fate.HELD, "digits"
    elif doubtful:
        line.fate, line.reason = Fate.HELD, "cut"
    elif _OVERLONG.search(f" {line.text}") or _INNER_ENDING.search(line.text):
        line.fate, line.reason = Fate.HELD, "run_together"
    return line
