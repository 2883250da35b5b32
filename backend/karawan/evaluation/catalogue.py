"""The models that Karawan knows, and how any other is named: SOURCE[@REVISION][?language=CODE&lm=FILE]."""

import re
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from karawan.errors import Invalid

DEFAULT_BASELINES = {"cuda": "openai/whisper-large-v3-turbo", "cpu": "openai/whisper-small"}
MAX_NAME_LENGTH = 300

_NAME = re.compile(
    r"(?P<source>[^?]+?)(?:@(?P<revision>[\w.-]+))?"
    r"(?:\?(?:(?:language=(?P<language>[\w-]+)|lm=(?P<lm>[^&]+))(?:&|$))+)?"
)
_HUB_PAGE = "https://huggingface.co/"


@dataclass(frozen=True)
class Model:
    name: str
    # A Hub id, or a path on the worker, which is absolute or lies in the models folder.
    source: str
    # The runner, which for a model outside the catalogue is found from its files.
    family: str | None = None
    series: str = ""
    papers: tuple[str, ...] = ()
    revision: str | None = None
    language: str | None = None
    lm: str | None = None

    @property
    def needs_commit(self) -> bool:
        """Loading a SpeechBrain model runs its code, so it must not change under us."""
        return self.family == "speechbrain" and not re.fullmatch("[0-9a-f]{40}", self.revision or "")


@cache
def listed() -> tuple[Model, ...]:
    entries = tomllib.loads((files(__package__) / "catalogue.toml").read_text())["model"]
    return tuple(
        Model(**{"source": entry["name"]} | entry | {"papers": tuple(entry.get("papers", ()))})
        for entry in entries
    )


def parse(name: str) -> Model:
    """Read a model's name as someone typed or pasted it."""
    name = name.strip().removeprefix(_HUB_PAGE).rstrip("/")
    parts = _NAME.fullmatch(name) if len(name) <= MAX_NAME_LENGTH and name.isprintable() else None
    if parts is None:
        raise Invalid("Name a model by its Hub id, such as openai/whisper-small, or by its folder.")
    source = parts["source"]
    model = next((each for each in listed() if each.name.lower() == source.lower()), Model(source, source))
    return replace(
        model,
        name=model.name + name.removeprefix(source),
        revision=parts["revision"],
        language=parts["language"],
        lm=parts["lm"] or model.lm,
    )


def runnable(name: str) -> str:
    """Return a model's proper name, or refuse at once one that its runner would refuse later."""
    model = parse(name)
    if model.needs_commit:
        raise Invalid(
            "Loading %(model)s runs its code. Copy the full id of a commit that you trust from %(page)s, "
            "and name the model as %(model)s@COMMIT.",
            model=model.source,
            page=f"{_HUB_PAGE}{model.source}/commits",
        )
    return model.name
