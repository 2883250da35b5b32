"""The requests of a campaign that has a release and two evaluations.

Pages are found among the application's routes, so a new one is timed without being listed here.
"""

import itertools
import random
import re
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from typing import Any

from httpx2 import Client
from sqlalchemy import func, select

from benchmarks import filling
from karawan.accounts import users
from karawan.accounts.models import Role, Speaker
from karawan.core.context import Context
from karawan.evaluation.models import WorstClip
from karawan.evaluation.reports.pages import PAGES
from karawan.prompts.models import Batch, Prompt
from karawan.publishing import access
from karawan.publishing.models import AccessRequest
from karawan.recordings.models import Recording, Status, Tally
from karawan.stats.options import StatsOptions
from karawan.stats.report import Topic
from karawan.web.app import create_app
from tests.support import reviewing, routes, studio
from tests.support.factory import Factory, wav

Call = Callable[[], object]
Known = dict[str, list[Any]]

# Pages that a query changes, beyond their plain form.
_QUERIES = {
    Role.VOLUNTEER: ["/standings?period=all", "/api/prompts/next?variety=msa"],
    Role.LEAD: [
        "/",
        "/prompts/queue?view=approved",
        "/prompts/queue?view=approved&search=بت",
        "/prompts/queue?view=approved&search=nowhere",
        "/team?order=rejected",
        "/team?search=a",
    ],
    Role.ADMIN: ["/", "/team", "/team/coverage", "/stats", "/admin/people?q=volunteer-1"],
}
# It sends a whole test split, which grows by its nature.
_DOWNLOAD = "hypotheses.jsonl"
_ARCHIVE = r'/data/[^"]+/archives/[^"]+'


def calls(stack: ExitStack, context: Context, url: str, known: Known) -> dict[str, Call]:
    """Return each call by name. The volunteer is the largest country's median speaker, and the lead its."""
    make = Factory(context)
    with context.transaction() as session:
        StatsOptions.load(session).model_copy(update={"public_page": True}).save(session)
        people = {
            Role.VOLUNTEER: session.get_one(Speaker, known["speaker_id"][0]).user,
            Role.LEAD: users.get(session, "lead-YE"),
            Role.ADMIN: make.user("admin"),
        }
    clients = {}
    for role, user in people.items():
        headers = {"authorization": f"Bearer {make.token(user)}"}
        clients[role] = stack.enter_context(Client(base_url=url, headers=headers, timeout=300))
    found = {name: partial(_send, clients[role], "GET", path) for name, role, path in _pages(known)}
    archive = re.search(_ARCHIVE, clients[Role.ADMIN].get(f"/data/{known['secret'][0]}").text)[0]
    found["GET a researcher's ZIP file, 100 kB of it"] = partial(
        _send, clients[Role.ADMIN], "GET", archive, headers={"range": "bytes=100000-199999"}
    )
    return (
        found
        | dict(_changes(clients[Role.VOLUNTEER], clients[Role.LEAD], known))
        | dict(_forms(clients[Role.ADMIN], known))
    )


def pack(url: str, known: Known) -> None:
    """Ask for a country's ZIP file as a researcher does, and wait until it is offered."""
    with Client(base_url=url, timeout=300) as client:
        home = f"/data/{known['secret'][0]}"
        _send(client, "POST", home, data={"version": "1.0", "format": "karawan", "country": "YE"})
        while not re.search(_ARCHIVE, client.get(home).text):
            time.sleep(0.2)


def known_values(context: Context) -> Known:
    """Return the values of each parameter that a path may have."""
    with context.transaction() as session:
        team = select(Speaker.id, Speaker.user_id).join(Tally).where(Speaker.dialect_code.startswith("YE"))
        by_zeal = session.execute(team.group_by(Speaker.id).order_by(func.sum(Tally.recordings))).all()
        speaker_id, user_id = by_zeal[len(by_zeal) // 2]
        own = select(Recording.id).filter_by(speaker_id=speaker_id, status=Status.ACCEPTED)
        prompts = select(Prompt.id).join(Batch).where(Batch.dialect_code == "YE").limit(50)
        worst = session.scalars(select(WorstClip).order_by(WorstClip.evaluation_id.desc())).first()
        access.ask(session, "A researcher", "someone@example.org", "A university", "Benchmarks", [])
        return {
            "speaker_id": [speaker_id],
            "user_id": [user_id],
            "recording_id": [session.scalar(own)],
            "prompt_ids": list(session.scalars(prompts)),
            "evaluation_id": [worst.evaluation_id],
            "sha256": [worst.audio_sha256],
            "secret": [access.approve(session, None, session.scalars(select(AccessRequest)).one())],
            "version": ["1.0"],
            "name": ["outside"],
            "extension": ["csv"],
            "topic": [topic.value for topic in Topic if topic is not Topic.OVERVIEW],
            "page": [page.name for page in PAGES],
        }


def _pages(known: Known) -> Iterator[tuple[str, Role, str]]:
    for method, route, gates in routes.gates(create_app(None)):
        names = re.findall(r"{(\w+)}", route)
        # The one secret that is known is a researcher's.
        is_link = "secret" in names and not route.startswith("/data/")
        if method != "GET" or is_link or route.endswith(_DOWNLOAD) or not known.keys() >= set(names):
            continue
        role = {None: Role.VOLUNTEER, Role.REVIEWER: Role.LEAD}.get(gates[0].role, gates[0].role)
        for values in itertools.product(*(known[name] for name in names)):
            given = dict(zip(names, values, strict=True))
            shown = {name: value if len(known[name]) > 1 else name.upper() for name, value in given.items()}
            yield f"GET {route.format(**shown)}", role, route.format(**given)
    for role, paths in _QUERIES.items():
        yield from ((f"GET {path}, for the {role}", role, path) for path in paths)


def _changes(volunteer: Client, lead: Client, known: Known) -> Iterator[tuple[str, Call]]:
    offers, seeds = iter(studio.offers(volunteer, limit=200)), itertools.count()
    yield (
        "PUT /api/takes/ID",
        lambda: studio.upload(volunteer, next(offers), wav(1, next(seeds))).json()["id"],
    )
    yield (
        "POST /api/skips",
        lambda: _send(volunteer, "POST", "/api/skips", json=next(offers) | {"reason": "hard"}),
    )

    def judge_and_undo() -> None:
        (recording_id,) = reviewing.claim(lead)
        verdict = _send(lead, "POST", f"/api/recordings/{recording_id}/verdicts", json={"decision": "accept"})
        _send(lead, "POST", f"/api/verdicts/{verdict.json()['verdict_id']}/undo")

    yield "POST /api/reviews/claim, a verdict and its undo", judge_and_undo
    speaker, ids = f"/team/speakers/{known['speaker_id'][0]}", known["prompt_ids"]
    pasted = "\n".join(islice(filling.sentences(random.Random(2)), 100))
    for path, body in [
        ("/api/reviews/disputes/claim", {}),
        ("/api/prompts/reject", {"json": {"ids": ids, "reason": "political"}}),
        ("/api/prompts/approve", {"json": {"ids": ids}}),
        ("/api/prompts/label", {"json": {"ids": ids, "domains": ["health"]}}),
        ("/prompts", {"data": {"dialect": "YE", "text": pasted}}),
        ("/team/invitations", {"data": {"dialect": "YE"}}),
        ("/team/coverage/targets", {"data": {"dialect": "YE-taizzi", "minutes": 60}}),
        (f"{speaker}/notes", {"data": {"text": "Thank you"}}),
        (f"{speaker}/pause", {"data": {"paused": False}}),
        (f"{speaker}/dialect", {"data": {"dialect": "YE-taizzi"}}),
    ]:
        yield f"POST {path.replace(speaker, '/team/speakers/ID')}", partial(_send, lead, "POST", path, **body)


def _forms(admin: Client, known: Known) -> Iterator[tuple[str, Call]]:
    names = (f"person-{number}" for number in itertools.count())
    person = f"/admin/people/{known['user_id'][0]}"
    invitation = re.search(r"/join/\w+", admin.post("/team/invitations", data={"dialect": "EG"}).text)[0]
    asking = dict.fromkeys(["name", "affiliation", "purpose", "accepts_terms"], "yes")

    def as_stranger(path: str, data: dict[str, Any]) -> None:
        _send(admin, "POST", path, data=data, headers={"authorization": ""})
        admin.cookies.clear()

    yield (
        "POST /join/SECRET",
        partial(
            as_stranger, invitation, {"form_version": 1, "age": "adult", "agree": "yes", "dialect": "EG"}
        ),
    )
    yield "POST /data", partial(as_stranger, "/data", asking | {"email": "someone@example.org"})
    yield (
        "POST /admin/people",
        lambda: _send(admin, "POST", "/admin/people", data={"name": next(names), "role": "admin"}),
    )
    for path, data in [
        (f"{person}/link", {}),
        (f"{person}/disabled", {"disabled": False}),
        ("/account/tokens", {"label": "A script"}),
        ("/admin/settings/review", {"verdicts_needed": 1, "second_review_percent": 10}),
    ]:
        yield (
            f"POST {path.replace(person, '/admin/people/ID')}",
            partial(_send, admin, "POST", path, data=data),
        )


def _send(client: Client, method: str, path: str, **body: Any) -> Any:
    answer = client.request(method, path, **body)
    if answer.is_error:
        answer.raise_for_status()
    return answer
