"""The base of every table, and the engine that reaches them."""

import enum
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, cast

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB
from sqlalchemy.orm import DeclarativeBase, Session, mapped_column

if TYPE_CHECKING:
    from psycopg import Cursor

POOL_SIZE = 16

Serial = Annotated[int, mapped_column(sa.BigInteger, sa.Identity(), primary_key=True)]
CreatedAt = Annotated[datetime, mapped_column(server_default=sa.func.now())]


class Base(DeclarativeBase):
    metadata = sa.MetaData(
        naming_convention={
            "pk": "%(table_name)s_pkey",
            "fk": "%(table_name)s_%(column_0_N_name)s_fkey",
            "uq": "%(table_name)s_%(column_0_N_name)s_key",
            "ix": "%(table_name)s_%(column_0_N_name)s_idx",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: sa.Text,
        int: sa.BigInteger,
        datetime: sa.DateTime(timezone=True),
        list[str]: ARRAY(sa.Text),
        dict[str, Any]: JSONB,
        # Stored as plain text, so that a new member needs no migration.
        enum.Enum: sa.Enum(
            enum.Enum, native_enum=False, length=32, values_callable=lambda kind: [m.value for m in kind]
        ),
    }


def now() -> datetime:
    return datetime.now(UTC)


def create_engine(url: str) -> sa.Engine:
    return sa.create_engine(
        sa.make_url(url).set(drivername="postgresql+psycopg"),
        pool_size=POOL_SIZE,
        max_overflow=POOL_SIZE,
        pool_pre_ping=True,
        # A failed statement is logged, and its parameters may hold names or tokens.
        hide_parameters=True,
    )


def take_turn(session: Session, name: str) -> None:
    """Wait until no other transaction holds `name`, and hold it until this one ends."""
    session.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtextextended(name, 0))))


def cursor_of(session: Session) -> "Cursor[Any]":
    """Return the driver's own cursor, in the session's transaction."""
    return cast("Cursor[Any]", session.connection().connection.cursor())


def copy_rows(
    session: Session, model: type[Base], columns: Iterable[str], rows: Iterable[Sequence[object]]
) -> None:
    """Insert many rows at once. The model's own defaults do not apply."""
    statement = f"COPY {model.__tablename__} ({', '.join(columns)}) FROM STDIN"
    with cursor_of(session) as cursor, cursor.copy(statement) as copy:
        for row in rows:
            copy.write_row(row)
