"""Copying a whole campaign into one file, and rebuilding it from one.

Tables travel as COPY text and not as a `pg_dump`, so that a backup from the embedded PostgreSQL 18
loads into any server from 15 on.
"""

import io
import os
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO, cast

from psycopg import sql
from sqlalchemy import MetaData, Table, delete, func, select
from sqlalchemy.orm import Session

from karawan.accounts.models import Speaker, User
from karawan.core import threads
from karawan.core.context import Context
from karawan.core.database import cursor_of
from karawan.core.storage import CHUNK_BYTES, Storage
from karawan.errors import Conflict
from karawan.evaluation import bundles
from karawan.operations import archive, inventory, readiness
from karawan.privacy import removals
from karawan.prompts.models import Prompt
from karawan.publishing.models import Archive
from karawan.runtime import migration

Progress = Callable[[int, int], None]

# Present in the storage from the first restored file until the rows are committed.
_UNFINISHED = "restore-unfinished"
# Researchers' ZIP files repeat the audio, and are packed again when they are next asked for. A test
# set's ZIP file is here only until its job has unpacked it.
_LEFT_OUT = ("archives/", bundles.FOLDER)


def back_up(context: Context, path: Path, progress: Progress) -> set[str]:
    """Write a backup, whole or not at all. Return the keys of audio that was already lost."""
    if path.exists():
        raise Conflict("%(file)s already exists.", file=path)
    folder = path.parent.resolve(strict=True)
    with tempfile.NamedTemporaryFile(dir=folder, prefix=f".{path.name}.", delete=False) as file:
        draft = Path(file.name)
        try:
            while True:
                absent = _write(context, cast(BinaryIO, file), progress)
                with context.transaction() as session:
                    # Audio erased while it was being copied leaves rows without files: start again.
                    if not absent or absent <= inventory.expected_audio(session).keys():
                        break
                file.seek(0)
                file.truncate()
            file.flush()
            os.fsync(file.fileno())
            draft.rename(path)
        finally:
            draft.unlink(missing_ok=True)
    return absent


def _write(context: Context, file: BinaryIO, progress: Progress) -> set[str]:
    with context.transaction() as session:
        session.connection(execution_options={"isolation_level": "REPEATABLE READ"})
        with archive.writing(file, migration.revision_of(session)) as writer:
            for table in _tables(session):
                with (
                    tempfile.TemporaryFile() as rows,
                    cursor_of(session).copy(_copy(table, "TO STDOUT")) as copy,
                ):
                    rows.writelines(copy)
                    writer.add(f"tables/{table.name}.tsv", rows)
            expected = inventory.expected_audio(session)
            # Listed after the snapshot was taken, and a file is always written before its row.
            keys = [key for key in _stored_keys(context.storage) if not key.startswith(_LEFT_OUT)]
            contents = threads.mapped(partial(_read, context.storage), keys, batch=1)
            for done, (key, content) in enumerate(zip(keys, contents, strict=True), 1):
                if content is not None:
                    writer.add(f"files/{key}", io.BytesIO(content))
                progress(done, len(keys))
            return {key for key in expected if f"files/{key}" not in writer.checksums}


def _read(storage: Storage, key: str) -> bytes | None:
    try:
        return storage.get(key)
    except FileNotFoundError:
        return None


def restore(context: Context, path: Path, progress: Progress, removal_list: Path | None) -> None:
    """Rebuild a campaign where there is none. Removals apply before anything restored can be seen."""
    storage = context.storage
    with context.transaction() as session:
        _require_empty(session, storage)
        with archive.reading(path) as reader:
            migration.is_latest(reader.revision)
            if migration.revision_of(session) not in (None, reader.revision):
                raise Conflict("This backup is from an earlier Karawan. Restore it into a new database.")
            migration.migrate(session, reader.revision)
            _load_tables(session, reader)
            migration.bring_up_to_date(session)
            session.execute(delete(Archive))
            if removal_list:
                removals.apply(session, removal_list)
            storage.put(_UNFINISHED, b"")
            storage.put_all(_files_in(reader, progress))
    storage.delete(_UNFINISHED)


def _files_in(reader: archive.Reader, progress: Progress) -> Iterator[tuple[str, bytes]]:
    keys = reader.names_under("files")
    for done, key in enumerate(keys, 1):
        yield key, reader.open(f"files/{key}").read()
        progress(done, len(keys))


def _require_empty(session: Session, storage: Storage) -> None:
    keys = _stored_keys(storage, _UNFINISHED)
    has_rows = migration.revision_of(session) and any(
        session.scalar(select(model.id).limit(1)) for model in (User, Speaker, Prompt)
    )
    if has_rows or (keys and _UNFINISHED not in keys):
        raise Conflict("There is already a campaign here. Restore into an empty database and storage.")


def _load_tables(session: Session, reader: archive.Reader) -> None:
    cursor, tables = cursor_of(session), _tables(session)
    names = sql.SQL(", ").join(sql.Identifier(table.name) for table in tables)
    cursor.execute(sql.SQL("TRUNCATE {}").format(names))
    for table in tables:
        rows = reader.open(f"tables/{table.name}.tsv")
        columns = rows.readline().decode().split()
        # The sums that triggers keep are in the backup too, and must not be added a second time.
        cursor.execute(sql.SQL("ALTER TABLE {} DISABLE TRIGGER USER").format(sql.Identifier(table.name)))
        with cursor.copy(_copy(table, "FROM STDIN", columns)) as copy:
            while chunk := rows.read(CHUNK_BYTES):
                copy.write(chunk)
        cursor.execute(sql.SQL("ALTER TABLE {} ENABLE TRIGGER USER").format(sql.Identifier(table.name)))
        for column in table.columns:
            if column.identity:
                sequence = func.pg_get_serial_sequence(table.name, column.name)
                session.execute(select(func.setval(sequence, func.max(column))))
    cursor.execute(sql.SQL("ANALYZE {}").format(names))


def _stored_keys(storage: Storage, *also: str) -> list[str]:
    passing = {readiness.PROBE_KEY, _UNFINISHED} - set(also)
    return sorted(key for key in storage.keys_under("") if key not in passing and not key.endswith(".part"))


def _tables(session: Session) -> list[Table]:
    """Return the tables as the database has them, each after those that it refers to."""
    schema = MetaData()
    schema.reflect(session.connection())
    return [table for table in schema.sorted_tables if table.name != "alembic_version"]


def _copy(table: Table, direction: str, columns: list[str] | None = None) -> sql.Composed:
    names = sql.SQL(", ").join(
        map(sql.Identifier, columns or [c.name for c in table.columns if not c.computed])
    )
    header = sql.SQL("" if columns else " (HEADER)")
    return sql.SQL("COPY {} ({}) {}{}").format(sql.Identifier(table.name), names, sql.SQL(direction), header)
