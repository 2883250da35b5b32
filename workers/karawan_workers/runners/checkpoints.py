"""Finding a model, and naming the exact version that was found."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import huggingface_hub
from huggingface_hub.errors import HFValidationError, RevisionResolutionError


@dataclass(frozen=True)
class Checkpoint:
    source: str
    # A commit of the Hub, or the fingerprint of local files.
    revision: str
    is_local: bool
    # False where the Hub could give other files tomorrow.
    is_pinned: bool = True

    @property
    def commit(self) -> str | None:
        return None if self.is_local else self.revision

    def fetch(self, *patterns: str) -> Path:
        """Return where the checkpoint lies, with its files that match `patterns`, or else all of them."""
        if self.is_local:
            return Path(self.source)
        wanted = list(patterns) or None
        return Path(
            huggingface_hub.snapshot_download(self.source, revision=self.commit, allow_patterns=wanted)
        )


def resolve(source: str, revision: str | None) -> Checkpoint:
    if Path(source).exists():
        return Checkpoint(source, fingerprint(Path(source)), is_local=True)
    try:
        commit = huggingface_hub.resolve_revision(source, revision=revision).resolved
    except HFValidationError:
        raise FileNotFoundError(f"There is no file or folder {source} on this worker.") from None
    except RevisionResolutionError as error:
        raise OSError(f"The Hub did not give {source}, and it is not in the cache.") from error
    return Checkpoint(source, commit, is_local=False, is_pinned=commit == revision)


def fingerprint(path: Path) -> str:
    """Hash the content of a file, or the names and contents of a folder's files. Hidden ones are left out."""
    whole = hashlib.sha256()
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        name = file.relative_to(path)
        if file.is_file() and not any(part.startswith(".") for part in name.parts):
            with file.open("rb") as content:
                whole.update(name.as_posix().encode() + hashlib.file_digest(content, "sha256").digest())
    return f"sha256:{whole.hexdigest()}"


def refusal(error: Exception) -> dict[str, str]:
    """Say on one line why a model could not be loaded."""
    return {"refusal": " ".join(str(error).split())[:500]}
