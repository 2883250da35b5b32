"""Researchers ask for the data, an admin decides, and an approved one downloads it by a secret link."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from karawan.errors import Invalid
from karawan.privacy import removals
from karawan.publishing import access, archives, datasheet, formats
from karawan.publishing.models import AccessStatus
from karawan.publishing.terms import TERMS
from karawan.releases import summary, versions
from karawan.releases.options import CreditOptions
from karawan.web import downloads, exhibits, replies
from karawan.web.access import Admin, Anyone
from karawan.web.routes.privacy import removal_file

router = APIRouter()

Text = Annotated[str, Form()]


@router.get("/data")
def request_page(visit: Anyone, sent: bool = False) -> Response:
    credit = CreditOptions.load(visit.session)
    return visit.page("researchers/request.html", credit=credit, terms=TERMS, sent=sent, limits=access)


@router.post("/data")
def ask_for_access(
    visit: Anyone,
    name: Text = "",
    email: Text = "",
    affiliation: Text = "",
    purpose: Text = "",
    accepts_terms: Annotated[bool, Form()] = False,
) -> Response:
    if not accepts_terms:
        raise Invalid("Access is only for those who accept the terms.")
    access.REQUESTS_PER_ADDRESS.spend(visit.session, visit.request.client and visit.request.client.host)
    access.ask(visit.session, name, email, affiliation, purpose, [visit.gettext(term) for term in TERMS])
    return visit.redirect("/data?sent=1")


@router.get("/data/{secret}")
def downloads_page(visit: Anyone, secret: str, version: str = "", format: str = formats.DEFAULT) -> Response:
    researcher = access.holder(visit.session, secret)
    formats.get(format)
    releases = [release for release in versions.listed(visit.session) if release.published_at]
    release = versions.published(visit.session, version) if version else next(iter(releases), None)
    countries = summary.of(release).countries if release else {}
    return visit.page(
        "researchers/downloads.html",
        home=f"/data/{secret}",
        researcher=researcher,
        credit=CreditOptions.load(visit.session),
        releases=releases,
        release=release,
        formats=list(formats.FORMATS),
        format=format,
        countries=countries,
        names=exhibits.labels(visit).named(countries),
        archives=archives.listed(visit.session, release, format) if release else {},
    )


@router.post("/data/{secret}")
def prepare_archives(
    visit: Anyone, secret: str, version: Text, format: Text, country: Annotated[list[str], Form()]
) -> Response:
    access.holder(visit.session, secret)
    archives.prepare(visit.session, versions.published(visit.session, version), format, country)
    return visit.redirect(f"/data/{secret}?version={version}&format={format}")


@router.get("/data/{secret}/archives/{archive_id}")
def download_archive(visit: Anyone, secret: str, archive_id: int) -> Response:
    researcher = access.holder(visit.session, secret)
    archive = archives.ready(visit.session, archive_id)
    access.log_download(visit.session, researcher, archive)
    filename = f"{archives.name(archive)}.zip"
    return downloads.stored(visit.request, archives.key(archive), "application/zip", filename)


@router.get("/data/{secret}/datasheets/{version}")
def researchers_datasheet(visit: Anyone, secret: str, version: str) -> Response:
    access.holder(visit.session, secret)
    sheet = datasheet.for_page(
        visit.session, versions.published(visit.session, version), exhibits.labels(visit)
    )
    return visit.page("researchers/datasheet.html", datasheet=sheet, home=f"/data/{secret}")


@router.get("/data/{secret}/removals.json")
def recipients_removal_list(visit: Anyone, secret: str) -> Response:
    access.holder(visit.session, secret)
    return removal_file(removals.current(visit.session).for_recipients())


@router.get("/access-requests")
def requests_page(
    visit: Admin, status: AccessStatus = AccessStatus.WAITING, start: int | None = None
) -> Response:
    return visit.page(
        "researchers/requests.html",
        status=status,
        page=access.listed(visit.session, status, start),
        form_url=f"{replies.base_url(visit.request)}/data",
    )


@router.get("/access-requests/downloads")
def download_log(visit: Admin, start: int | None = None) -> Response:
    return visit.page("researchers/log.html", page=access.downloads(visit.session, start))


@router.post("/access-requests/{request_id}/approve")
def approve(visit: Admin, request_id: int) -> Response:
    researcher = access.get(visit.session, request_id)
    link = f"{replies.base_url(visit.request)}/data/{access.approve(visit.session, visit.user, researcher)}"
    return visit.page("researchers/link.html", researcher=researcher, link=link)


@router.post("/access-requests/{request_id}/refuse")
def refuse(visit: Admin, request_id: int) -> Response:
    access.refuse(visit.session, visit.user, access.get(visit.session, request_id))
    return visit.redirect("/access-requests", visit.gettext("This researcher now has no access."))
