"""The sheets of an xlsx workbook."""

import re
from typing import BinaryIO
from zipfile import ZipFile

from karawan.errors import Invalid, TooLarge
from karawan.prompts.reading.source import require_size

MAX_CELLS = 20_000_000

_FILLED_CELL = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["'][^<>/]*>""")


def sheets(archive: ZipFile, file: BinaryIO) -> list[list[list[str]]]:
    """Return the rows of each visible sheet. `archive` is `file`, opened."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    _require_small(archive)
    file.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(file)
        names = [each.name for each in workbook.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        visible = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        return [[list(map(str, row)) for row in sheet.to_python(skip_empty_area=False)] for sheet in visible]
    except CalamineError as error:
        raise Invalid("The workbook cannot be opened: %(cause)s", cause=error) from error


def _require_small(archive: ZipFile) -> None:
    """A sheet is loaded as a full grid, so one cell in its far corner would take all the memory."""
    parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
    require_size(sum(part.file_size for part in parts))
    cells = 0
    for part in parts:
        with archive.open(part) as unpacked:
            filled = _FILLED_CELL.findall(unpacked.read(part.file_size))
        if filled:
            last = max({letters for letters, _row in filled}, key=lambda letters: (len(letters), letters))
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
            cells += width * max(int(row) for _letters, row in filled)
    if cells > MAX_CELLS:
        raise TooLarge(
            "The workbook spans over %(limit)s cells. Copy the sentences to a new one.",
            limit=format(MAX_CELLS, ","),
        )
