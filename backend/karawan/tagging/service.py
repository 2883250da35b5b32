"""Putting a question to a server that speaks OpenAI's Chat Completions."""

import os
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from karawan.errors import Unavailable
from karawan.tagging.models import Review
from karawan.tagging.protocol import Finding, Question
from karawan.tagging.settings import TaggingSettings

if TYPE_CHECKING:
    from openai import OpenAI

TIMEOUT_S = 300
# For a limit that outlasts the SDK's own two retries. Retry-After overrides them.
_PAUSES_S = (5, 10, 20, 40, 60, 60, 60)


@dataclass(frozen=True)
class Reply:
    findings: list[Finding]
    tokens: int


def is_on(settings: TaggingSettings) -> bool:
    return bool(settings.tagging_api_key or settings.tagging_base_url or os.environ.get("OPENAI_API_KEY"))


def require_on(settings: TaggingSettings) -> None:
    if not is_on(settings):
        raise Unavailable("Tagging is off. Set KARAWAN_TAGGING_API_KEY or KARAWAN_TAGGING_BASE_URL.")


def connect(settings: TaggingSettings) -> "OpenAI":
    from openai import OpenAI

    require_on(settings)
    key = settings.tagging_api_key.get_secret_value() if settings.tagging_api_key else None
    # With no key given the SDK takes OPENAI_API_KEY, which is not meant for another server.
    fallback = "none" if settings.tagging_base_url else None
    return OpenAI(api_key=key or fallback, base_url=settings.tagging_base_url, timeout=TIMEOUT_S)


def ask(client: "OpenAI", model: str, question: Question) -> Reply:
    """Return a finding for each text. Raise only where the server gave no reply that was paid for."""
    completion = _complete(client, model, question)
    choices = getattr(completion, "choices", None)
    if not choices:
        raise Unavailable("The tagging server's answer is not a chat completion. Check its base URL.")
    tokens = getattr(completion.usage, "total_tokens", None) or question.likely_tokens()
    message = choices[0].message
    if choices[0].finish_reason == "content_filter" or getattr(message, "refusal", None):
        return Reply([Finding(problem=Review.REFUSED)] * len(question.texts), tokens)
    return Reply(question.findings(str(getattr(message, "content", ""))), tokens)


def _complete(client: "OpenAI", model: str, question: Question) -> Any:
    """A failure that time may mend is raised as it is, so that the job is tried again."""
    import openai

    pauses = iter(_PAUSES_S)
    while True:
        try:
            return client.chat.completions.create(model=model, **question.parameters())
        except openai.RateLimitError as error:
            if "insufficient_quota" in (error.code, error.type):
                raise Unavailable("The tagging account has no credit left.") from None
            if (pause := next(pauses, None)) is None:
                raise
            asked = error.response.headers.get("retry-after", "")
            time.sleep(min(int(asked), 600) if asked.isdecimal() else pause)
        except (openai.AuthenticationError, openai.PermissionDeniedError):
            # The server's own words may quote the key.
            raise Unavailable("The tagging server refused the key. Check KARAWAN_TAGGING_API_KEY.") from None
        except openai.NotFoundError:
            raise Unavailable(
                "The tagging server has no model %(model)s. It may be retired: set KARAWAN_TAGGING_MODEL.",
                model=model,
            ) from None
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            raise Unavailable(
                "The tagging server refused the request: %(cause)s", cause=error.message
            ) from None
