"""Inviting volunteers."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from karawan.accounts import invitations
from karawan.taxonomy import dialects
from karawan.web import replies
from karawan.web.access import Lead

router = APIRouter()


@router.get("/team/invitations")
def invitations_page(visit: Lead) -> Response:
    return visit.page("joining/invitations.html", dialects=dialects.listed(visit.session, visit.user.scope))


@router.post("/team/invitations")
def invite(visit: Lead, dialect: Annotated[str, Form()]) -> Response:
    secret = invitations.create(
        visit.session, visit.user, dialects.get(visit.session, dialect), days=14, max_uses=50
    )
    return visit.page("joining/invitation_link.html", link=f"{replies.base_url(visit.request)}/join/{secret}")
