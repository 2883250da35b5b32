"""Getting in and staying in: invitations, joining, signing in, and one's own account."""

from fastapi import APIRouter

from karawan.web.routes.accounts import account, invitations, joining, members, signing

router = APIRouter()
for pages in (account, invitations, joining, members, signing):
    router.include_router(pages.router)
