"""What a lead does to the account of one of their speakers."""

import uuid
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from karawan.accounts import managing, speakers
from karawan.web import replies
from karawan.web.access import Lead
from karawan.web.routes.accounts import sharing

router = APIRouter(prefix="/team/speakers/{speaker_id}")


@router.post("/recovery-link")
def recovery_link(visit: Lead, speaker_id: uuid.UUID) -> Response:
    speaker, user = speakers.with_account(visit.session, speaker_id)
    managing.require_charge(visit.user, user)
    link = managing.recovery_link(visit.session, visit.user, user, replies.base_url(visit.request))
    return sharing.sign_in_link_page(visit, speaker.alias, link, back=f"/team/speakers/{speaker_id}")


@router.post("/role")
def set_role(
    visit: Lead, speaker_id: uuid.UUID, role: Annotated[Literal["reviewer", "volunteer"], Form()]
) -> Response:
    _speaker, user = speakers.with_account(visit.session, speaker_id)
    managing.set_reviewer(visit.session, visit.user, user, role == "reviewer")
    return visit.redirect(f"/team/speakers/{speaker_id}", visit.gettext("Saved."))
