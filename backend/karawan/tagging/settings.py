"""Where the tagging model is. docs/prompts.md describes each variable."""

from pydantic import Field, SecretStr

from karawan.core.settings import EnvironmentSettings


class TaggingSettings(EnvironmentSettings):
    tagging_api_key: SecretStr | None = None
    tagging_base_url: str | None = Field(default=None, pattern=r"^https?://\S+$")
    tagging_model: str = "gpt-6.1-terra"
    tagging_prompts_per_request: int = Field(default=25, ge=1, le=200)
    tagging_requests_at_once: int = Field(default=4, ge=1, le=64)
