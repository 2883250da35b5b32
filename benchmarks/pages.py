"""The requests of a campaign that has a release and two evaluations.

Pages are found among the application's routes, so a new one is timed without being listed here.
"""

import itertools
import random
import re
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
from karawan.stats.report import Topic
from karawan.web.app import create_app
from tests.support import reviewing, routes, studio
from tests.support.factory import Factory, wav

Call = Callable[[], object]

# Pages that a query changes, beyond their plain form.
_QUERIES = {
    Role.VOLUNTEER: ["/standings?period=all", "/api/prompts/next?variety=msa"],
    Role.LEAD: [
        "/",
        "/prompts/queue?view=approved",
        "/prompts/queue?view=approved&search=بت",
        "/team?order=rejected",
        "/team?search=a",
    ],
    Role.ADMIN: ["/", "/team", "/team/coverage", "/stats", "/admin/people?search=volunteer-1"],
}
# These send a whole corpus or a whole voice, which grows by its nature.
_DOWNLOADS = ("hypotheses.jsonl", "data.zip")


def calls(stack: ExitStack, context: Context, url: str) -> dict[str, Call]:
    """Return each call by name. The volunteer is the largest country's median speaker, and the lead its."""
    make, known = Factory(context), _known(context)
    with context.transaction() as session:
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
    return found | dict(_changes(clients[Role.VOLUNTEER], clients[Role.LEAD], known))


def _known(context: Context) -> dict[str, list[Any]]:
    """Return the values of each parameter that a path may have."""
    with context.transaction() as session:
        team = select(Speaker.id, Speaker.user_id).join(Tally).where(Speaker.dialect_code.startswith("YE"))
        by_zeal = session.execute(team.group_by(Speaker.id).order_by(func.sum(Tally.recordings))).all()
        speaker_id, user_id = by_zeal[len(by_zeal) // 2]
        own = select(Recording.id).filter_by(speaker_id=speaker_id, status=Status.ACCEPTED)
        prompts = select(Prompt.id).join(Batch).where(Batch.dialect_code == "YE").limit(50)
        worst = session.scalars(select(WorstClip).limit(1)).one()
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
            "extension": ["csv"],
            "topic": [topic.value for topic in Topic if topic is not Topic.OVERVIEW],
            "page": [page.name for page in PAGES],
        }


def _pages(known: dict[str, list[Any]]) -> Iterator[tuple[str, Role, str]]:
    for method, route, gates in routes.gates(create_app(None)):
        names = re.findall(r"{(\w+)}", route)
        # The one secret that is known is a researcher's.
        is_link = "secret" in names and not route.startswith("/data/")
        if method != "GET" or is_link or route.endswith(_DOWNLOADS) or not known.keys() >= set(names):
            continue
        role = {None: Role.VOLUNTEER, Role.REVIEWER: Role.LEAD}.get(gates[0].role, gates[0].role)
        for values in itertools.product(*(known[name] for name in names)):
            given = dict(zip(names, values, strict=True))
            shown = {name: value if len(known[name]) > 1 else name.upper() for name, value in given.items()}
            yield f"GET {route.format(**shown)}", role, route.format(**given)
    for role, paths in _QUERIES.items():
        yield from ((f"GET {path}, for the {role}", role, path) for path in paths)


def _changes(volunteer: Client, lead: Client, known: dict[str, list[Any]]) -> Iterator[tuple[str, Call]]:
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


def _send(client: Client, method: str, path: str, **body: Any) -> Any:
    answer = client.request(method, path, **body)
    if answer.is_error:
        answer.raise_for_status()
    return answer
