"""Researchers' requests for the data, and the log of what they took."""

import re
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from karawan.accounts import audit, tokens
from karawan.accounts.models import User
from karawan.accounts.paging import Page, newest_first
from karawan.arabic import forms
from karawan.core.limits import Rate
from karawan.errors import N_, Invalid, NotFound
from karawan.publishing.models import AccessRequest, AccessStatus, Archive, Download

REQUESTS_PER_ADDRESS = Rate("access requests", 20, timedelta(hours=1))
MAX_FIELD_LENGTH, MAX_PURPOSE_LENGTH = 200, 3000

# The requests for the parts of one file, within this time, are one download.
_RESUMING = timedelta(hours=12)
_EMAIL = re.compile(r"[\w.+'%-]+@[\w-]+(\.[\w-]+)+")


def ask(
    session: Session, name: str, email: str, affiliation: str, purpose: str, terms: Sequence[str]
) -> None:
    name, email, affiliation, purpose = map(forms.display, (name, email, affiliation, purpose))
    if not (name and affiliation and purpose):
        raise Invalid("Give your name, your institution and what you will use the data for.")
    if max(map(len, (name, email, affiliation))) > MAX_FIELD_LENGTH or len(purpose) > MAX_PURPOSE_LENGTH:
        raise Invalid(
            "The purpose takes up to %(long)s characters, and the other fields %(short)s.",
            long=MAX_PURPOSE_LENGTH,
            short=MAX_FIELD_LENGTH,
        )
    if not _EMAIL.fullmatch(email):
        raise Invalid("That is not an email address.")
    session.add(
        AccessRequest(name=name, email=email, affiliation=affiliation, purpose=purpose, terms=[*terms])
    )


def get(session: Session, request_id: int) -> AccessRequest:
    request = session.get(AccessRequest, request_id)
    if request is None:
        raise NotFound("There is no such request.")
    return request


def approve(session: Session, by: User | None, request: AccessRequest) -> str:
    """Return the secret of a new link, which replaces any earlier one.

    The admin sends it to the address that was given, which so proves to be the researcher's own.
    """
    secret = tokens.new_secret()
    request.status, request.secret_hash = AccessStatus.APPROVED, tokens.hashed(secret)
    audit.record(session, by, N_("Gave a researcher access"), request=request.id)
    return secret


def refuse(session: Session, by: User | None, request: AccessRequest) -> None:
    request.status, request.secret_hash = AccessStatus.REFUSED, None
    audit.record(session, by, N_("Refused a researcher access"), request=request.id)


def holder(session: Session, secret: str) -> AccessRequest:
    request = session.scalar(select(AccessRequest).filter_by(secret_hash=tokens.hashed(secret)))
    if request is None:
        raise NotFound("This link gives no access, or no longer does. Ask the team for a new one.")
    return request


def listed(session: Session, status: AccessStatus, start: int | None = None) -> Page[AccessRequest]:
    return newest_first(session, select(AccessRequest).filter_by(status=status), AccessRequest.id, start)


def log_download(session: Session, request: AccessRequest, archive: Archive) -> None:
    what = {name: getattr(archive, name) for name in ("release_id", "revision", "format", "country")}
    earlier = select(Download.id).filter_by(request_id=request.id, **what)
    if not session.scalar(earlier.where(Download.created_at > func.now() - _RESUMING).limit(1)):
        session.add(Download(request_id=request.id, **what))


def downloads(session: Session, start: int | None = None) -> Page[Download]:
    return newest_first(session, select(Download), Download.id, start)
