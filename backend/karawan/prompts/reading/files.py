"""Telling what kind of file this is, and handing it to its reader."""

import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import PurePosixPath
from typing import BinaryIO

from karawan import textfiles
from karawan.errors import Invalid
from karawan.prompts.reading import chats, documents, tables, workbooks
from karawan.prompts.reading.source import MAX_TEXT_BYTES, Source, require_size

_TABLES, _JSON = (".csv", ".tsv"), (".json", ".jsonl", ".ndjson")
_STARTS_AS_JSON = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*"')


def read(file: BinaryIO, name: str, column: str | None = None) -> Source:
    """Read any supported file. `column` names the column of sentences, where it has an unusual name."""
    return replace(_read(file, name, column), name=name)


def _read(file: BinaryIO, name: str, column: str | None) -> Source:
    start = file.read(4)
    if start != b"PK\x03\x04":
        content = start + file.read(MAX_TEXT_BYTES)
        require_size(len(content))
        return read_text(textfiles.decode(content), name, column)
    try:
        with zipfile.ZipFile(file) as archive:
            if "xl/workbook.xml" in archive.namelist():
                return Source.of(tables.column_of_sheets(workbooks.sheets(archive, file), column))
            if {"word/document.xml", "content.xml"} & set(archive.namelist()):
                raise Invalid("Word and OpenDocument files cannot be read. Save it as text, CSV or xlsx.")
            member = _text_in(archive)
            require_size(member.file_size)
            with archive.open(member) as unpacked:
                content = unpacked.read(member.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise Invalid("The archive cannot be opened: %(cause)s", cause=error) from error
    return read_text(textfiles.decode(content), member.filename, column)


def read_text(text: str, name: str = "", column: str | None = None) -> Source:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in _JSON or _STARTS_AS_JSON.match(text):
        return documents.read(text, column)
    if chats.is_whatsapp(text):
        return chats.whatsapp(text)
    lines = text.split("\n")
    # Excel saves "Unicode text" as .txt, and pastes with tabs.
    if suffix in _TABLES or column or tables.is_table(lines):
        return Source.of(tables.column_of_lines(lines, column))
    return Source.of(enumerate(lines, 1))


def _text_in(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    """Find the export among its attachments, or else the one file that can be read."""
    readable = [
        member
        for member in archive.infolist()
        if member.filename.lower().endswith((".txt", *_TABLES, *_JSON))
        and not member.filename.startswith("__MACOSX/")
    ]
    named = re.compile(r"(^|/)(_chat\.txt|result\.json|[^/]*(WhatsApp|واتساب)[^/]*\.txt)$")
    found = [member for member in readable if named.search(member.filename)] or readable
    if len(found) != 1:
        raise Invalid("The archive must hold one chat or text file, and it has %(count)s.", count=len(found))
    # Other methods unpack without a bound on their memory.
    if found[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Invalid("The archive uses an unusual compression. Unpack it, and bring the file itself.")
    return found[0]
