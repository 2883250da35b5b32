"""Static files. Their address holds a hash of them all, so a browser may keep them for good."""

import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path


def folder() -> Path:
    return Path(str(files("karawan_frontend") / "static"))


@cache
def prefix() -> str:
    digest = hashlib.sha256()
    for path in sorted(folder().rglob("*.*")):
        digest.update(path.read_bytes())
    return f"/static/{digest.hexdigest()[:10]}"


def url(name: str) -> str:
    return f"{prefix()}/{name}"
