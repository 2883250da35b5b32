"""The forms and API calls that change a campaign. One that cannot be repeated is timed with its undo."""

import itertools
import random
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any

from httpx2 import Client
from sqlalchemy import func, select

from benchmarks import filling
from karawan.accounts.models import Invitation, Role
from karawan.core.context import Context
from karawan.prompts.models import Batch
from karawan.verification.models import BulkRejection
from tests.support import reviewing, studio
from tests.support.factory import wav

Call = Callable[[], object]
Calls = Iterator[tuple[str, Call]]
# The values of each parameter that a path may have.
Known = dict[str, list[Any]]

_ID = re.compile(r"/[0-9a-f-]{36}|/\d+\b(?!\.)")


def calls(context: Context, clients: Mapping[Role, Client], known: Known) -> dict[str, Call]:
    lead, admin = clients[Role.LEAD], clients[Role.ADMIN]
    return dict(
        itertools.chain(
            _recording(clients[Role.VOLUNTEER]),
            _reviewing(lead, known),
            _prompts(context, lead, known),
            _team(context, lead, known),
            _strangers(admin),
            _administration(admin, known),
        )
    )


def send(client: Client, method: str, path: str, **body: Any) -> Any:
    answer = client.request(method, path, **body)
    if answer.is_error:
        answer.raise_for_status()
    return answer


def _recording(volunteer: Client) -> Calls:
    offers, seeds, taken = iter(studio.offers(volunteer, limit=200)), itertools.count(), []

    def upload() -> None:
        taken.append(studio.upload(volunteer, next(offers), wav(1, next(seeds))).json()["id"])

    def skip() -> None:
        send(volunteer, "POST", "/api/skips", json=next(offers) | {"reason": "hard"})

    yield "PUT /api/takes/ID", upload
    yield "POST /recordings/ID/delete", lambda: send(volunteer, "POST", f"/recordings/{taken.pop()}/delete")
    yield "POST /api/skips", skip
    yield _post(volunteer, "/api/browser-link")
    yield _post(volunteer, "/account/profile", data={"alias": "Someone", "gender": "female"})
    yield _post(volunteer, "/account/sign-out-elsewhere")


def _reviewing(lead: Client, known: Known) -> Calls:
    def judge_and_undo() -> None:
        (recording_id,) = reviewing.claim(lead)
        verdict = send(lead, "POST", f"/api/recordings/{recording_id}/verdicts", json={"decision": "accept"})
        send(lead, "POST", f"/api/verdicts/{verdict.json()['verdict_id']}/undo")

    yield "POST /api/reviews/claim, a verdict and its undo", judge_and_undo
    yield _post(lead, "/api/reviews/disputes/claim")
    yield _post(lead, "/api/reviews/release", json={"holding": []})
    recording = f"/api/recordings/{known['recording_id'][0]}"
    yield _post(lead, f"{recording}/prompt-reports", json={"reason": "political"})


def _prompts(context: Context, lead: Client, known: Known) -> Calls:
    ids = known["prompt_ids"]
    pasted = {"dialect": "YE", "text": "\n".join(islice(filling.sentences(random.Random(2)), 100))}
    yield _post(lead, "/api/prompts/reject", json={"ids": ids, "reason": "political"})
    yield _post(lead, "/api/prompts/approve", json={"ids": ids})
    yield _post(lead, "/api/prompts/label", json={"ids": ids, "domains": ["health"]})
    yield _post(lead, "/api/prompts/edit", json={"id": ids[0], "text": "نشتي نروح السوق بعد العصر"})
    yield _post(lead, "/api/prompts/share", json={"ids": ids, "dialect": "YE-taizzi"})
    drafts = []

    def preview() -> None:
        drafts.append(send(lead, "POST", "/prompts", data=pasted).headers["location"])

    def commit_and_undo() -> None:
        send(lead, "POST", f"{drafts.pop()}/commit")
        batch = f"/prompts/batches/{_newest(context, Batch)}"
        send(lead, "POST", f"{batch}/approve")
        send(lead, "POST", f"{batch}/undo")

    yield "POST /prompts", preview
    for part in ("", "/cleaned.txt", "/report.csv"):
        yield f"GET /prompts/drafts/ID{part}", lambda part=part: send(lead, "GET", drafts[-1] + part)
    yield "POST /prompts/drafts/ID/commit, its approval and its undo", commit_and_undo


def _team(context: Context, lead: Client, known: Known) -> Calls:
    speaker = f"/team/speakers/{known['speaker_id'][0]}"

    def invite_and_revoke() -> None:
        send(lead, "POST", "/team/invitations", data={"dialect": "YE"})
        send(lead, "POST", f"/team/invitations/{_newest(context, Invitation)}/revoke")

    def reject_and_undo() -> None:
        send(lead, "POST", f"{speaker}/rejections", data={"which": "all", "reasons": ["dialect"]})
        send(lead, "POST", f"{speaker}/rejections/{_newest(context, BulkRejection)}/undo")

    yield "POST /team/invitations, and its revoking", invite_and_revoke
    yield _post(lead, "/team/coverage/targets", data={"dialect": "YE-taizzi", "minutes": 60})
    yield _post(lead, f"{speaker}/notes", data={"text": "Thank you"})
    yield _post(lead, f"{speaker}/pause", data={"paused": False})
    yield _post(lead, f"{speaker}/dialect", data={"dialect": "YE-taizzi"})
    yield _post(lead, f"{speaker}/recovery-link")
    yield "POST /team/speakers/ID/rejections, and its undo", reject_and_undo


def _strangers(admin: Client) -> Calls:
    def as_stranger(path: str, data: dict[str, Any]) -> None:
        send(admin, "POST", path, data=data, headers={"authorization": ""})
        admin.cookies.clear()

    invitation = re.search(r"/join/\w+", admin.post("/team/invitations", data={"dialect": "EG"}).text)[0]
    joining = {"form_version": 1, "age": "adult", "agree": "yes", "dialect": "EG"}
    asking = dict.fromkeys(["name", "affiliation", "purpose", "accepts_terms"], "yes")
    yield "GET /join/SECRET", partial(send, admin, "GET", invitation, headers={"authorization": ""})
    yield "POST /join/SECRET", partial(as_stranger, invitation, joining)
    yield "POST /data", partial(as_stranger, "/data", asking | {"email": "someone@example.org"})


def _administration(admin: Client, known: Known) -> Calls:
    names = (f"person-{number}" for number in itertools.count())

    def add_person() -> None:
        send(admin, "POST", "/admin/people", data={"name": next(names), "role": "admin"})

    person = f"/admin/people/{known['user_id'][0]}"
    yield "POST /admin/people", add_person
    yield _post(admin, f"{person}/link")
    yield _post(admin, f"{person}/disabled", data={"disabled": False})
    yield _post(admin, f"{person}/sign-out")
    yield _post(admin, "/account/tokens", data={"label": "A script"})
    yield _post(admin, "/admin/settings/review", data={"verdicts_needed": 1, "second_review_percent": 10})
    yield _post(admin, "/admin/dialects/YE-taizzi", data={"name_en": "Taizzi", "name_ar": "تعزية"})
    yield _post(admin, "/models", data={"model": "openai/whisper-small"})
    yield _post(admin, "/jobs/retry")


def _post(client: Client, path: str, **body: Any) -> tuple[str, Call]:
    return f"POST {_ID.sub('/ID', path)}", partial(send, client, "POST", path, **body)


def _newest(context: Context, model: type[Batch | BulkRejection | Invitation]) -> int:
    with context.transaction() as session:
        return session.scalars(select(func.max(model.id))).one()
