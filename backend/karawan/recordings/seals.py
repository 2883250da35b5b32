"""Proof of what a speaker was shown.

A take can arrive weeks after its prompt was offered, when the prompt has been revised or deleted. So
each offer carries a seal, and a take that brings the seal back is believed about its text.
"""

import hmac
import secrets
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.errors import Invalid
from karawan.recordings.models import SealKey
from karawan.taxonomy.models import Variety


@dataclass(frozen=True)
class Offer:
    """A prompt as it was shown."""

    prompt_id: int
    variety: Variety
    text: str
    seal: str


def secret(session: Session) -> str:
    found: str | None = session.scalar(select(SealKey.secret))
    if found:
        return found
    session.execute(insert(SealKey).values(id=1, secret=secrets.token_hex(32)).on_conflict_do_nothing())
    return session.scalars(select(SealKey.secret)).one()


def sealed(key: str, prompt_id: int, variety: Variety, text: str) -> Offer:
    message = f"{prompt_id}\n{variety}\n{text}".encode()
    return Offer(prompt_id, variety, text, hmac.digest(key.encode(), message, "sha256")[:12].hex())


def check(key: str | None, offer: Offer) -> None:
    """`key` is None in a campaign that has never made an offer."""
    expected = key and sealed(key, offer.prompt_id, offer.variety, offer.text).seal
    if not expected or not hmac.compare_digest(expected.encode(), offer.seal.encode()):
        raise Invalid("This is not a sentence that the campaign offered.")
