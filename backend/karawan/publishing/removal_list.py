"""The file that tells those who hold a copy, or a backup, which speakers have withdrawn."""

import uuid
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from karawan import textfiles
from karawan.errors import Invalid


class Entry(BaseModel):
    withdrawn_at: AwareDatetime
    # More than one where accounts were merged: earlier releases hold the earlier ids.
    speaker_ids: list[uuid.UUID]
    # The recordings that had been released.
    recording_ids: list[uuid.UUID]
    # For each version that held them, the first revision that does not.
    revisions: dict[str, int]


class RemovalList(BaseModel):
    format: Literal["karawan-removals-1"]
    removals: list[Entry]
    # Hashes that keep an import from bringing a speaker back. Only the team's own list has them.
    tombstones: list[str] = []
    # Takes that their speakers deleted one by one, which a restore deletes again. Also the team's only.
    deleted_takes: list[uuid.UUID] = []

    def for_recipients(self) -> "RemovalList":
        """Leave out what is for the team, and the speakers who were never in a release."""
        return RemovalList(format=self.format, removals=[entry for entry in self.removals if entry.revisions])

    def as_json(self) -> str:
        return self.model_dump_json(indent=1) + "\n"


def read(path: Path) -> RemovalList:
    try:
        return RemovalList.model_validate_json(textfiles.decode(path.read_bytes()))
    except ValidationError as error:
        first = error.errors()[0]
        cause = " ".join([*map(str, first["loc"]), first["msg"]])
        raise Invalid("%(file)s is not a removal list: %(cause)s", file=path, cause=cause) from None
