"""What every reader returns, and the limits that they share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from karawan.errors import N_, Invalid, TooLarge

# A zipped chat may carry its photos, which are never unpacked.
MAX_FILE_BYTES = 500_000_000
MAX_TEXT_BYTES = 150_000_000
MAX_LINES = 500_000

# A line's number, and its text, or None for a notice in a chat.
RawLine = tuple[int, str | None]


@dataclass(frozen=True)
class Source:
    lines: list[RawLine]
    is_chat: bool = False
    name: str = ""

    @classmethod
    def of(cls, lines: Iterable[RawLine], is_chat: bool = False) -> "Source":
        kept = list(islice((line for line in lines if line[1] is None or line[1].strip()), MAX_LINES + 1))
        if len(kept) > MAX_LINES:
            raise TooLarge("The file has over %(limit)s lines. Split it.", limit=format(MAX_LINES, ","))
        if not kept:
            raise Invalid("The file has no sentences in it.")
        return cls(kept, is_chat)


class ColumnNeeded(Invalid):
    """No column is known to hold the sentences, or several are."""

    def __init__(self, columns: Sequence[str]) -> None:
        self.columns = [name for name in columns if name][:50]
        message = N_("Choose the column that holds the sentences. The columns are: %(columns)s.")
        super().__init__(message, columns=", ".join(self.columns))


def require_size(size: int) -> None:
    if size > MAX_TEXT_BYTES:
        raise TooLarge("The file holds over %(limit)s MB of text. Split it.", limit=MAX_TEXT_BYTES // 10**6)
