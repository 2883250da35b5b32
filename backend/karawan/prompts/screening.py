"""A whole source through cleaning and the search for duplicates. It needs no database."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from karawan.errors import N_
from karawan.prompts import rules
from karawan.prompts.cleaning import REASONS, Fate, Line, clean
from karawan.prompts.reading.source import Source
from karawan.reporting.tables import Table

FATES = {
    Fate.READY: N_("Ready"),
    Fate.HELD: N_("Held for a look"),
    Fate.SHARED: N_("Shared"),
    Fate.DROPPED: N_("Dropped"),
}


class Known(NamedTuple):
    """A prompt that new lines must not repeat."""

    id: int
    key: str
    # None for another country's prompt.
    text: str | None
    # False for a prompt that serves only other dialects of the country.
    serves: bool


def screen(source: Source, variety: str, pool: Sequence[Known] = ()) -> list[Line]:
    lines = [
        Line(number, "", "", [], Fate.DROPPED, "notice") if raw is None else clean(raw, variety, number)
        for number, raw in source.lines
    ]
    mark_duplicates(lines, pool)
    return lines


def mark_duplicates(lines: Iterable[Line], pool: Sequence[Known]) -> None:
    # Imported here, so that the server starts without NumPy.
    from karawan.prompts import duplicates

    # Of two twins the first stays, so prompts that serve go first, and lines that need no work next.
    pool = sorted(pool, key=lambda known: not known.serves)
    new = sorted((line for line in lines if line.is_new), key=lambda line: line.fate is Fate.HELD)
    keys = [known.key for known in pool] + [line.key for line in new]
    shared = set()
    for index, stays in sorted(duplicates.twins(keys, settled=len(pool)).items()):
        line, exact = new[index - len(pool)], keys[index] == keys[stays]
        line.fate = Fate.DROPPED
        if stays >= len(pool):
            line.reason, line.twin = "duplicate" if exact else "near_duplicate", new[stays - len(pool)].text
            continue
        known = pool[stays]
        line.reason, line.twin = "in_pool" if exact else "near_pool", known.text
        if not known.serves and known.id not in shared:
            line.fate, line.twin_id = Fate.SHARED, known.id
            shared.add(known.id)


def counts(lines: Iterable[Line]) -> dict[str, dict[str, int]]:
    """Count the lines of each fate by their reason, which is "" for those that are ready."""
    found: dict[str, dict[str, int]] = {fate: {} for fate in Fate}
    for (fate, reason), count in Counter((line.fate, line.reason) for line in lines).most_common():
        found[fate][reason or ""] = count
    return found


def cleaned_text(lines: Iterable[Line]) -> str:
    return "".join(f"{line.text}\n" for line in lines if line.fate is Fate.READY)


def report(lines: Iterable[Line], gettext: Callable[[str], str] = str) -> Table:
    header = [N_("Line"), N_("Result"), N_("Why"), N_("Before"), N_("After"), N_("Rules"), N_("Repeats")]
    rows = [
        (
            line.number,
            gettext(FATES[line.fate]),
            line.reason and gettext(REASONS[line.reason]),
            line.before,
            line.text,
            "; ".join(gettext(rules.NAMES[code]) for code in line.rules),
            line.twin,
        )
        for line in sorted(lines, key=lambda line: line.number)
    ]
    return Table("", list(map(gettext, header)), rows)
