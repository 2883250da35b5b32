"""A volunteer's own data and withdrawal, and the admin's page for withdrawals and merges."""

import tempfile
import uuid
from collections.abc import Iterator
from typing import IO, Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import StreamingResponse

from karawan.core.storage import CHUNK_BYTES
from karawan.errors import Invalid, UserError
from karawan.privacy import identity, merging, portability, removals, withdrawal
from karawan.publishing import archives
from karawan.publishing.removal_list import RemovalList
from karawan.web import cookies, downloads, languages
from karawan.web.access import SESSION_COOKIE, Admin, Anyone, Volunteer

router = APIRouter()

Text = Annotated[str, Form()]
Tick = Annotated[bool, Form()]


@router.get("/account/data")
def data_page(visit: Volunteer) -> Response:
    return visit.page("privacy/data.html")


@router.get("/account/data.zip")
def own_data(visit: Volunteer) -> Response:
    portability.DOWNLOADS.spend(visit.session, visit.user.id)
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the answer closes it)
    with archives.zipping(file) as add:
        for name, content in portability.files(visit.session, visit.context.storage, visit.user):
            add(name, content)
    headers = downloads.attachment("my-data.zip") | {"content-length": str(file.tell())}
    return StreamingResponse(_drained(file), headers=headers, media_type="application/zip")


@router.get("/account/withdraw")
def withdraw_page(visit: Volunteer) -> Response:
    speaker = visit.user.speaker
    return visit.page(
        "privacy/withdraw.html", footprint=speaker and withdrawal.footprint(visit.session, speaker)
    )


@router.post("/account/withdraw")
def withdraw_self(visit: Volunteer, confirmed: Tick = False) -> Response:
    _require(confirmed)
    if speaker := visit.user.speaker:
        withdrawal.withdraw(visit.session, visit.user, speaker)
    else:
        withdrawal.erase_account(visit.session, visit.user, visit.user)
    response = visit.redirect(f"/withdrawn?speaker={speaker.id}" if speaker else "/withdrawn")
    cookies.drop(visit.request, response, SESSION_COOKIE)
    return response


@router.get("/withdrawn")
def farewell_page(visit: Anyone, speaker: uuid.UUID | None = None) -> Response:
    # The page erases that speaker's unsent takes, so a link must not open it for one who is still here.
    if visit.user or (speaker and identity.find(visit.session, speaker)):
        return visit.redirect("/")
    return visit.page("privacy/withdrawn.html", speaker_id=speaker)


@router.get("/admin/withdrawals")
def withdrawals_page(visit: Admin, speaker: str = "", other: str = "", start: int | None = None) -> Response:
    """`speaker` is the one to act on, and `other` a second account of theirs to merge into it."""
    found, problem = [], None
    try:
        for typed in filter(str.strip, [speaker, other]):
            each = identity.get(visit.session, typed)
            found.append((each, withdrawal.footprint(visit.session, each)))
    except UserError as error:
        problem = error.translated(languages.translations(visit.language).gettext)
    return visit.page(
        "privacy/withdrawals.html",
        typed=speaker,
        found=found,
        problem=problem,
        copies=removals.copies_to_prune(visit.session),
        latest_id=removals.latest_id(visit.session),
        page=removals.listed(visit.session, start),
    )


@router.post("/admin/withdrawals")
def withdraw_speaker(visit: Admin, speaker: Text, confirmed: Tick = False) -> Response:
    _require(confirmed)
    withdrawal.withdraw(visit.session, visit.user, identity.get(visit.session, speaker))
    return visit.redirect("/admin/withdrawals", visit.gettext("The speaker is withdrawn."))


@router.post("/admin/withdrawals/merge")
def merge_speakers(visit: Admin, speaker: Text, other: Text, confirmed: Tick = False) -> Response:
    _require(confirmed)
    kept = identity.get(visit.session, speaker)
    merging.merge(visit.session, visit.user, kept, identity.get(visit.session, other))
    return visit.redirect(
        f"/admin/withdrawals?speaker={kept.id}", visit.gettext("The two are now one speaker.")
    )


@router.post("/admin/withdrawals/told")
def mark_told(visit: Admin, through: Annotated[int, Form()]) -> Response:
    removals.mark_told(visit.session, visit.user, through)
    return visit.redirect("/admin/withdrawals")


@router.get("/admin/withdrawals/removals.json")
def removal_list(visit: Admin, for_recipients: bool = False) -> Response:
    listed = removals.current(visit.session)
    return removal_file(listed.for_recipients() if for_recipients else listed)


def removal_file(listed: RemovalList) -> Response:
    return Response(
        listed.as_json(), headers=downloads.attachment("removals.json"), media_type="application/json"
    )


def _require(confirmed: bool) -> None:
    if not confirmed:
        raise Invalid("Tick the box first, since this cannot be undone.")


def _drained(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(CHUNK_BYTES):
            yield chunk
