"""What some tests need from the machine. Without it they are skipped, except in CI, where they fail."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def require(found, reason):
    if not found:
        if os.environ.get("TESTS_NEED_EVERYTHING"):
            pytest.fail(reason)
        pytest.skip(reason)
    return found


def program(*names):
    paths = [shutil.which(name) for name in names]
    return require(next(filter(None, paths), None), f"{names[0]} is not on PATH")


def runner_python():
    return require(
        os.environ.get("KARAWAN_RUNNER_PYTHON"), "KARAWAN_RUNNER_PYTHON names no model environment"
    )


def shared(name):
    """Return a path in the public sample data, which lies beside the checkout and is not part of it."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"../shared/data/{name} is absent")
    return path
