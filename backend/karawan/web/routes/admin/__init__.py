"""The admin's pages for settings, people, dialects, the consent form and the audit log."""

from fastapi import APIRouter

from karawan.web.routes.admin import audit, consent, dialects, people, settings

router = APIRouter()
for pages in (audit, consent, dialects, people, settings):
    router.include_router(pages.router)
