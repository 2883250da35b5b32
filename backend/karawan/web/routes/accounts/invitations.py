"""Inviting volunteers."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from karawan.accounts import invitations
from karawan.taxonomy import dialects
from karawan.web import replies
from karawan.web.access import Lead
from karawan.web.routes.accounts import sharing

PATH = "/team/invitations"
USUAL_DAYS = 30
USUAL_USES = 50

router = APIRouter(prefix=PATH)


@router.get("")
def invitations_page(visit: Lead, start: int | None = None) -> Response:
    return visit.page(
        "accounts/invitations.html",
        dialects=dialects.listed(visit.session, visit.user.scope),
        invitations=invitations.listed(visit.session, visit.user, start),
        days=(USUAL_DAYS, invitations.MAX_DAYS),
        uses=(USUAL_USES, invitations.MAX_USES),
    )


@router.post("")
def invite(
    visit: Lead,
    dialect: Annotated[str, Form()],
    days: Annotated[int, Form()] = USUAL_DAYS,
    max_uses: Annotated[int, Form()] = USUAL_USES,
    label: Annotated[str, Form()] = "",
) -> Response:
    chosen = dialects.get(visit.session, dialect)
    secret = invitations.create(visit.session, visit.user, chosen, days=days, max_uses=max_uses, label=label)
    return sharing.link_page(
        visit,
        f"{replies.base_url(visit.request)}/join/{secret}",
        title=visit.gettext("Lend your voice"),
        advice=visit.gettext("Scan the code or open the link to join. No email is needed."),
        back=PATH,
    )


@router.post("/{invitation_id}/revoke")
def revoke(visit: Lead, invitation_id: int) -> Response:
    invitations.revoke(visit.session, visit.user, invitation_id)
    return visit.redirect(PATH, visit.gettext("The invitation is revoked."))
