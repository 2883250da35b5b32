"""The requests of a campaign that has a release and two evaluations.

Pages are found among the application's routes, so a new one is timed without being listed here.
"""

import itertools
import re
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

from httpx2 import Client
from sqlalchemy import func, select

from benchmarks import changes
from benchmarks.changes import Call, Known, send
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
from tests.support import routes
from tests.support.factory import Factory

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
    found = {name: partial(send, clients[role], "GET", path) for name, role, path in _pages(known)}
    archive = re.search(_ARCHIVE, clients[Role.ADMIN].get(f"/data/{known['secret'][0]}").text)[0]
    found["GET a researcher's ZIP file, 100 kB of it"] = partial(
        send, clients[Role.ADMIN], "GET", archive, headers={"range": "bytes=100000-199999"}
    )
    return found | changes.calls(context, clients, known)


def pack(url: str, known: Known) -> None:
    """Ask for a country's ZIP file as a researcher does, and wait until it is offered."""
    with Client(base_url=url, timeout=300) as client:
        home = f"/data/{known['secret'][0]}"
        send(client, "POST", home, data={"version": "1.0", "format": "karawan", "country": "YE"})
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
