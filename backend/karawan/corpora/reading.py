"""Reading the list of clips in a Common Voice folder or a JSON Lines manifest."""

import csv
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from karawan import textfiles
from karawan.accounts.models import AgeGroup, Gender
from karawan.arabic import forms
from karawan.errors import Invalid, NotFound, UserError

MAX_TEXT_LENGTH = 10_000

_LISTINGS = ("validated.tsv", "manifest.jsonl", "manifest.json")
_COLUMNS = {
    "audio": ("audio_filepath", "path"),
    "text": ("text", "sentence"),
    "speaker": ("speaker_id", "client_id", "speaker"),
}
_GENDERS = {
    **dict.fromkeys(["f", "female", "female_feminine", "أنثى", "انثى"], Gender.FEMALE),
    **dict.fromkeys(["m", "male", "male_masculine", "ذكر"], Gender.MALE),
    **dict.fromkeys(["other", "intersex", "transgender", "non-binary"], Gender.OTHER),
}
_AGES = {
    **{group.value: group for group in AgeGroup},
    "fourties": AgeGroup.FORTIES,
    **dict.fromkeys(["sixties", "seventies", "eighties", "nineties"], AgeGroup.SIXTY_PLUS),
}


@dataclass(frozen=True)
class Clip:
    path: Path
    text: str
    speaker: str
    gender: Gender | None
    age_group: AgeGroup | None


@dataclass(frozen=True)
class Listing:
    file: Path
    # Common Voice's speaker ids mean the same in all its folders. A manifest's mean nothing outside it.
    is_common_voice: bool
    clips: list[Clip] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def read(path: Path) -> Listing:
    """Read the listing that `path` is or holds. A line that cannot be read becomes a problem."""
    file = _find_listing(path.resolve())
    listing = Listing(file, is_common_voice=file.suffix.lower() in (".tsv", ".csv"))
    lines = textfiles.numbered_lines(textfiles.decode(file.read_bytes()))
    if listing.is_common_voice:
        parse, folder = _table_parser(lines, file), file.parent / "clips"
    else:
        parse, folder = textfiles.json_object, file.parent
    for number, line in lines:
        try:
            if row := parse(line, number):
                listing.clips.append(_clip(row, number, folder))
        except UserError as error:
            listing.problems.append(f"{file.name}: {error}")
    if not listing.clips and not listing.problems:
        raise Invalid("%(file)s lists no recordings.", file=file.name)
    return listing


def _find_listing(path: Path) -> Path:
    candidates = [path / name for name in _LISTINGS] if path.is_dir() else [path]
    for candidate in candidates:
        if candidate.is_file():
            return candidate
    raise NotFound(
        "%(path)s is neither a manifest nor a folder with one of: %(names)s.",
        path=path,
        names=", ".join(_LISTINGS),
    )


def _table_parser(lines: Iterator[tuple[int, str]], file: Path) -> Callable[[str, int], dict[str, Any]]:
    """Take `lines` up to the header, and return a parser for the lines after it."""
    for _number, line in lines:
        for split in _SPLITTERS:
            names = [name.strip().lower().replace(" ", "_") for name in split(line)]
            if all(set(names) & set(aliases) for aliases in _COLUMNS.values()):
                return partial(_table_row, names, split)
    raise Invalid("%(file)s has no header with the columns client_id, path and sentence.", file=file.name)


def _table_row(names: list[str], split: Callable[[str], list[str]], line: str, number: int) -> dict[str, Any]:
    cells = split(line)
    broken_off = len(cells) < len(names) and cells[-1].startswith('"') and cells[-1].count('"') % 2
    if len(cells) > len(names) or broken_off:
        raise Invalid("Line %(number)s has a separator or a line break inside a cell.", number=number)
    return {name: cell for name, cell in zip(names, cells, strict=False) if cell.strip()}


def _split_as_common_voice(line: str) -> list[str]:
    """Common Voice quotes nothing, and its sentences hold stray quotes, so a CSV reader misreads it."""
    return line.split("\t")


def _split_as_spreadsheet(separator: str, line: str) -> list[str]:
    return next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator))


_SPLITTERS: list[Callable[[str], list[str]]] = [
    _split_as_common_voice,
    *(partial(_split_as_spreadsheet, separator) for separator in "\t,;"),
]


def _clip(row: Mapping[str, Any], number: int, folder: Path) -> Clip:
    cells = {name.strip().lower(): str(value).strip() for name, value in row.items() if value is not None}

    def required(column: str) -> str:
        for name in _COLUMNS[column]:
            if forms.display(cells.get(name, "")):
                return cells[name]
        raise Invalid("Line %(number)s has no %(names)s.", number=number, names=" / ".join(_COLUMNS[column]))

    text = forms.display(required("text"))
    if len(text) > MAX_TEXT_LENGTH:
        raise Invalid(
            "Line %(number)s has over %(limit)s characters of text.", number=number, limit=MAX_TEXT_LENGTH
        )
    return Clip(
        path=folder / required("audio").replace("{data_folder}", ".").replace("\\", "/"),
        text=text,
        speaker=required("speaker"),
        gender=_GENDERS.get(cells.get("gender", "").lower()),
        age_group=_age_group(cells.get("age_group") or cells.get("age", "")),
    )


def _age_group(age: str) -> AgeGroup | None:
    years = age.removesuffix(".0")
    if years.isdecimal() and len(years) <= 3:
        return list(AgeGroup)[min(max(int(years) // 10, 1), 6) - 1]
    return _AGES.get(age.lower())
