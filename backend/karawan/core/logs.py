"""Logs as JSON Lines on stderr, with nothing in them about a person."""

import json
import logging
import traceback
from datetime import UTC, datetime


def describe(error: BaseException) -> str:
    """Name an error by its first line. PostgreSQL quotes the offending row on the later ones."""
    first_line = str(error).partition("\n")[0][:300]
    return f"{type(error).__name__}: {first_line}"


class JsonFormatter(logging.Formatter):
    """A caller adds fields with `extra={"fields": {...}}`."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage().partition("\n")[0],
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            entry["error"] = describe(error)
            frames = traceback.extract_tb(error.__traceback__)[-12:]
            entry["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(entry)


def configure(level: str) -> None:
    """`level` is for Karawan's own messages. Libraries only warn, since their chatter can quote data."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("karawan").setLevel(level.upper())
