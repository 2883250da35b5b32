"""Finding the column of sentences in a table, as people really save tables."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from karawan.arabic import forms
from karawan.errors import Invalid
from karawan.prompts.reading.source import ColumnNeeded

Row = Sequence[str]

_DELIMITERS = "\t,;|"
_TEXT_NAMES = frozenset(
    map(
        forms.duplicate_key,
        [
            *("text", "texts", "sentence", "sentences", "prompt", "prompts"),
            *("نص", "النص", "نصوص", "النصوص", "جملة", "الجملة", "جمل", "الجمل", "عبارة", "العبارة"),
        ],
    )
)
# The header is looked for among this many rows that are not blank.
_HEAD_ROWS = 30
_MAX_LINES_IN_CELL = 20


def _wanted(column: str | None) -> Collection[str]:
    return {forms.duplicate_key(column)} if column else _TEXT_NAMES


def position(names: Row, column: str | None) -> int:
    """Return which of `names` holds the sentences."""
    found = [n for n, name in enumerate(names) if name.strip() == column] or matches(names, column)
    if not found or (len(found) > 1 and not column):
        raise ColumnNeeded([name.strip() for name in names])
    return found[0]


def is_table(lines: Sequence[str]) -> bool:
    """Say whether plain text is a table: rows under a header that we know, or tabs all the way down."""
    head = _head(lines)
    delimiter = _delimiter(head, None)
    rows = [row for line in head if len(row := _cells(line, delimiter)) > 1]
    if any(matches(row, None) for row in rows):
        return 2 * len(rows) > len(head)
    return len(head) > 1 and all("\t" in line.strip() for line in head)


def column_of_sheets(sheets: Iterable[Sequence[Row]], column: str | None) -> Iterator[tuple[int, str]]:
    """Yield the column from every sheet that has it. A sheet of notes beside them is passed over."""
    filled = [(rows, head) for rows in sheets if (head := _filled(rows))]
    named = [(rows, head) for rows, head in filled if any(matches(row, column) for _n, row in head)]
    for rows, head in named or filled:
        start, _width, index = _layout(head, column)
        yield from ((number, row[index]) for number, row in enumerate(rows[start:], start + 1))


def column_of_lines(lines: Sequence[str], column: str | None) -> Iterator[tuple[int, str]]:
    delimiter = _delimiter(_head(lines), column)
    head = _filled(_cells(line, delimiter) for line in lines)
    if not head:
        return
    at, width, index = _layout(head, column)
    while at < len(lines):
        cells, span = _record(lines, at, delimiter, width)
        last = index
        if any(map(str.strip, cells[width:])):
            # The sentence's own commas were not quoted. That is certain only in these two cases.
            if index != width - 1 and not cells[index].startswith('"'):
                raise Invalid(
                    "Line %(number)s has more cells than the header. Put its sentence in quotation marks.",
                    number=at + 1,
                )
            last += len(cells) - width
        yield at + 1, delimiter.join(cells[index : last + 1])
        at += span


def matches(names: Row, column: str | None) -> list[int]:
    keys = _wanted(column)
    return [n for n, name in enumerate(names) if forms.duplicate_key(name) in keys]


def _head(lines: Iterable[str]) -> list[str]:
    return list(islice(filter(re.compile(r"\w").search, lines), _HEAD_ROWS))


def _filled(rows: Iterable[Row]) -> list[tuple[int, Row]]:
    return list(islice(((n, row) for n, row in enumerate(rows) if _count(row)), _HEAD_ROWS))


def _count(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _delimiter(head: Sequence[str], column: str | None) -> str:
    """Take the delimiter that splits a header that we know, or else most lines alike. A tab if none does."""

    def evidence(delimiter: str) -> tuple[int, float]:
        rows = [_cells(line, delimiter) for line in head]
        header = max((len(row) for row in rows if matches(row, column)), default=0)
        alike = max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
        return header, 0 if header == 1 or 2 * alike <= len(rows) else alike

    return max(_DELIMITERS, key=evidence)


def _layout(head: Sequence[tuple[int, Row]], column: str | None) -> tuple[int, int, int]:
    """Return the first row of data, the number of columns, and which one holds the sentences."""
    named = [(n, row) for n, row in head if matches(row, column)]
    used = {index for _n, row in head for index, cell in enumerate(row) if cell.strip()}
    if not named and not column and len(used) == 1:
        return 0, len(head[0][1]), used.pop()
    # A title above the header has fewer cells than it.
    usual = min(Counter(_count(row) for _n, row in head).most_common(1)[0][0], 2)
    n, header = next((each for each in named + list(head) if _count(each[1]) >= usual), head[0])
    if named and not matches(header, column):
        n, header = named[-1]
    index = position(header, column)
    # A table with no header is offered by its first row, and that row is data too.
    is_data = not matches(header, None) and (len(header[index].split()) > 3 or header[0].isdecimal())
    return n + (not is_data), len(header), index


def _record(lines: Sequence[str], at: int, delimiter: str, width: int) -> tuple[Row, int]:
    """Return the row that starts at a line, and how many lines it takes.

    A cell may span lines, but a stray quotation mark must not swallow the rows after it.
    """
    if '"' in lines[at]:
        ahead = lines[at : at + (_MAX_LINES_IN_CELL if width > 1 else 2)]
        reader = csv.reader((f"{line}\n" for line in ahead), delimiter=delimiter, strict=True)
        try:
            cells, span = next(reader), reader.line_num
        except csv.Error:
            pass
        else:
            are_rows = width > 1 and all(line.count(delimiter) >= width - 1 for line in ahead[:span] if line)
            if span == 1 or (len(cells) == width and not are_rows):
                return cells, span
    return lines[at].split(delimiter), 1


def _cells(line: str, delimiter: str) -> Row:
    return _record([line], 0, delimiter, 1)[0]
