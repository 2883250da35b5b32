"""Previewing and creating releases, and looking at them."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Form, Response

from karawan.publishing import datasheet, describing, snapshots
from karawan.releases import versions
from karawan.releases.summary import Summary
from karawan.web import exhibits
from karawan.web.access import Admin

router = APIRouter()

Percent = Annotated[float | None, Form()]
Tick = Annotated[bool, Form()]


@router.get("/releases")
def releases_page(visit: Admin, version: str = "") -> Response:
    preview = versions.latest_preview(visit.session)
    return visit.page(
        "releases/index.html",
        releases=versions.listed(visit.session),
        version=version,
        preview=preview,
        train_share=preview.train_share if preview else versions.chosen_train_share(visit.session),
        max_train_share=versions.MAX_TRAIN_SHARE,
        report=_report(visit, preview.summary if preview else {}),
    )


@router.post("/release-preview")
def preview_release(
    visit: Admin,
    version: Annotated[str, Form(max_length=40)] = "",
    train_percent: Percent = None,
    other_voices: Tick = False,
) -> Response:
    versions.request_preview(visit.session, (train_percent or 0) / 100, other_voices)
    return visit.redirect(f"/releases?version={quote(version)}")


@router.post("/releases")
def create_release(
    visit: Admin,
    version: Annotated[str, Form()],
    train_percent: Percent = None,
    other_voices: Tick = False,
    no_evaluation: Tick = False,
) -> Response:
    release = versions.create(
        visit.session,
        visit.user,
        version.strip(),
        evaluate=not no_evaluation,
        train_share=(train_percent or 0) / 100,
        other_voices=other_voices,
    )
    return visit.redirect(f"/releases/{release.version}")


@router.get("/releases/{version}")
def release_page(visit: Admin, version: str) -> Response:
    release = versions.get(visit.session, version)
    return visit.page("releases/release.html", release=release, report=_report(visit, release.summary))


@router.post("/releases/{version}/discard")
def discard_release(visit: Admin, version: str) -> Response:
    versions.discard(visit.session, visit.user, versions.get(visit.session, version))
    return visit.redirect("/releases")


@router.get("/releases/{version}/datasheet")
def datasheet_page(visit: Admin, version: str) -> Response:
    release = versions.published(visit.session, version)
    return visit.page(
        "releases/datasheet.html",
        release=release,
        datasheet=datasheet.for_page(visit.session, release, exhibits.labels(visit)),
        seal=snapshots.seal_of(visit.session, release),
    )


def _report(visit: Admin, stored: dict[str, Any]) -> dict[str, Any] | None:
    if not stored:
        return None
    summary, labels = Summary.model_validate(stored), exhibits.labels(visit)
    return {
        "summary": summary,
        "cautions": list(describing.cautions(summary, labels)),
        "splits": describing.splits(summary, labels),
        "exclusions": describing.exclusions(summary, labels),
        "comparison": describing.comparison(summary, summary.changes, labels) if summary.changes else [],
    }
