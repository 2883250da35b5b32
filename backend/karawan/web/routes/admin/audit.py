"""Reading the audit log."""

from datetime import UTC

from fastapi import APIRouter, Response

from karawan.accounts import audit, users
from karawan.web.access import Admin

router = APIRouter()


@router.get("/admin/audit")
def audit_page(visit: Admin, actor: int | None = None, start: int | None = None) -> Response:
    entries = audit.listed(visit.session, actor_id=actor, start=start)
    return visit.page(
        "admin/audit.html",
        entries=entries,
        utc=UTC,
        subjects=audit.subjects(visit.session, entries.rows),
        actor=actor and users.with_id(visit.session, actor),
    )
