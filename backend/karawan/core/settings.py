"""How this process is set up, from `KARAWAN_*` variables. docs/settings.md describes each one."""

from pathlib import Path
from typing import Annotated, Literal, Self

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from karawan.errors import Invalid

Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]


class EnvironmentSettings(BaseSettings):
    """A group of `KARAWAN_*` variables. A feature with variables of its own subclasses this."""

    model_config = SettingsConfigDict(env_prefix="KARAWAN_", env_ignore_empty=True, frozen=True)

    @classmethod
    def load(cls) -> Self:
        try:
            return cls()
        except ValidationError as error:
            first = error.errors()[0]
            name = f"KARAWAN_{first['loc'][0]}".upper()
            raise Invalid("%(name)s: %(problem)s", name=name, problem=first["msg"]) from None

    def as_variables(self) -> dict[str, str]:
        """Return the variables from which another process would load the same settings."""
        return {f"KARAWAN_{name}".upper(): "" if value is None else str(value) for name, value in self}


class Settings(EnvironmentSettings):
    data_dir: Folder = Field(default_factory=lambda: user_data_path("karawan"))
    public_url: str | None = Field(default=None, pattern=r"^https?://[^/\s]+/?$")
    database_url: str | None = None
    redis_url: str | None = None
    storage_url: str | None = Field(default=None, pattern=r"^s3://.+")
    runner_python: Path | None = None
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "warning"
