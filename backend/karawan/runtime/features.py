"""Finding the modules that features name alike, such as `models` and `options`."""

import importlib
from importlib.resources import files
from types import ModuleType


def import_each(name: str) -> list[ModuleType]:
    """Import `karawan.<feature>.<name>` for every feature that has one."""
    features = sorted(each.name for each in files("karawan").iterdir() if (each / f"{name}.py").is_file())
    return [importlib.import_module(f"karawan.{feature}.{name}") for feature in features]
