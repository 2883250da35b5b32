"""Over every route and role: nobody reads or changes another country's data or another volunteer's audio.

A Yemeni team has one of everything. Each route is called by those outside it, with the team's things
as its parameters. A new route is tried at once if its parameters have known names, and fails the
test until they do: add those that name a team's things to `theirs`, and the rest to `HARMLESS`.
"""

import io
import uuid
import zipfile
from dataclasses import dataclass

import pytest
from fastapi import FastAPI
from sqlalchemy import select, text

from karawan.accounts.models import Invitation, Role
from karawan.core.database import Base
from karawan.prompts.models import Draft
from karawan.recordings import files, seals
from karawan.stats.report import Topic
from karawan.verification.models import BulkRejection, Note
from karawan.web.app import create_app
from tests.support import routes
from tests.support.factory import wav
from tests.support.reviewing import claim, judge

SENTENCE = "هذه جملة عادية يقرؤها الجميع"
TAKE = wav(0.3)
HARMLESS = {
    "audio": TAKE,
    "size": len(TAKE),
    "sha256": files.checksum(TAKE),
    "upload_id": str(uuid.uuid4()),
    "text": SENTENCE,
    "decision": "reject",
    "reasons": "silence",
    "reason": "mistake",
    "which": "all",
    "domains": "health",
    "minutes": 5,
    "extension": "csv",
    "topic": tuple(topic.value for topic in Topic),
    "filename": "statistics.zip",
    "name": "somebody",
    "label": "mine",
    "password": "a long enough password",
    "version": 1,
    "form_version": 1,
    # Whoever holds the secret of a link is meant to get in, so these routes are tried without one.
    "secret": "0" * 32,
    "archive_id": 1,
    "format": "manifest",
    "token": "0" * 64,
}
# What anybody's request may change: counters, caches and the order in which prompts are served.
BOOKKEEPING = {"allowance", "analysis", "change_count", "job", "pool_entry", "token"}


@dataclass
class Team:
    insiders: list
    theirs: dict
    secrets: list


@pytest.fixture
def team(client, make, context, session):
    user, speaker = make.user("lead", "YE"), make.speaker("YE-taizzi")
    lead, page = client(user), f"/team/speakers/{speaker.id}"
    offered, waiting = (
        make.prompt(dialect="YE"),
        make.prompt("جملة لم يوافق عليها أحد", "YE", status="pending"),
    )
    recordings = rejected, disputed, held, _free = [
        make.recording(speaker, prompt=offered, text=f"ما قاله متطوع من تعز {n}") for n in range(4)
    ]
    verdict = judge(lead, disputed, "unsure", comment="a private doubt")
    for path, form in [
        (f"{page}/rejections", {"which": "ticked", "recordings": str(rejected.id), "reasons": "dialect"}),
        (f"{page}/notes", {"text": "a private note"}),
        ("/team/invitations", {"dialect": "YE", "label": "a private label"}),
        ("/prompts", {"dialect": "YE", "text": "مسودة لم يرها أحد بعد"}),
    ]:
        lead.post(path, data=form).raise_for_status()
    assert claim(lead) == [str(held.id)]
    with context.transaction() as writer:
        seal = seals.sealed(seals.secret(writer), offered.id, offered.variety, SENTENCE).seal

    theirs = {
        **dict.fromkeys(["recording_id", "recordings", "holding"], str(held.id)),
        **dict.fromkeys(["redo", "replaces"], str(rejected.id)),
        **dict.fromkeys(["id", "ids"], waiting.id),
        **dict.fromkeys(["batch", "batch_id"], waiting.batch_id),
        **dict.fromkeys(["country", "dialect"], "YE"),
        **dict.fromkeys(["speaker", "speaker_id"], str(speaker.id)),
        "user_id": speaker.user_id,
        "prompt_id": offered.id,
        "seal": seal,
        "verdict_id": verdict["verdict_id"],
        "bulk_id": session.scalar(select(BulkRejection.id)),
        "draft_id": session.scalar(select(Draft.id)),
        "invitation_id": session.scalar(select(Invitation.id)),
        "note_id": session.scalar(select(Note.id)),
    }
    secrets = [str(speaker.id), *(str(each.id) for each in recordings), user.name, waiting.text]
    secrets += ["ما قاله متطوع", "مسودة لم يرها", "a private doubt", "a private note", "a private label"]
    audio = context.storage.get(held.audio_key)
    return Team([lead, client(speaker.user)], theirs, [*(each.encode() for each in secrets), audio])


@dataclass
class Effect:
    status: int
    leaked: list
    lost_rows: set
    new_rows: set


class Sandbox:
    """Makes each request in a transaction that is then rolled back, so that every one meets the same data."""

    def __init__(self, context, connection, secrets):
        self.connection, self.secrets = connection, secrets
        context.sessions.configure(bind=connection, join_transaction_mode="create_savepoint")
        self.before = self.rows()

    def rows(self):
        tables = sorted(Base.metadata.tables.keys() - BOOKKEEPING)
        query = " UNION ALL ".join(
            f"SELECT '{name}' || to_jsonb(t)::text FROM \"{name}\" t" for name in tables
        )
        return set(self.connection.scalars(text(query)))

    def effect_of(self, caller, request):
        savepoint = self.connection.begin_nested()
        answer = caller.request(**request, headers={"x-requested-with": "test"}, follow_redirects=False)
        after = self.rows()
        savepoint.rollback()
        caller.cookies.clear()
        content = answer.content
        if zipfile.is_zipfile(io.BytesIO(content)):
            archive = zipfile.ZipFile(io.BytesIO(content))
            content = b"".join(archive.read(name) for name in archive.namelist())
        # A page may repeat what the caller sent.
        leaked = [each for each in self.secrets if each in content and each not in repr(request).encode()]
        return Effect(answer.status_code, leaked, self.before - after, after - self.before)


@pytest.fixture
def sandbox(context):
    with context.engine.connect() as connection:
        yield lambda secrets: Sandbox(context, connection, secrets)
        context.sessions.configure(bind=context.engine)


def open_routes(app, role):
    """Yield the routes whose gate admits `role`. test_access.py shows that the others turn it away."""
    api, order = app.openapi(), [None, *Role]
    for method, path, (gate,) in routes.gates(app):
        if order.index(gate.role) <= order.index(role):
            yield method, path, routes.parameters(api, method, path)


def unclassified(wanted, known):
    return [each.name for each in wanted if each.must_be_known and each.name not in known]


def test_the_requests_are_well_aimed(context, team, sandbox):
    """Refusals prove nothing unless the team's own members succeed with the same requests."""
    box, known, seen, faults = sandbox(team.secrets), HARMLESS | team.theirs, set(), []
    strangers = {path for _method, path, _wanted in open_routes(create_app(context), None)}
    for method, path, wanted in open_routes(create_app(context), Role.LEAD):
        if unknown := unclassified(wanted, known):
            faults.append(f"{method} {path}: cannot classify {unknown}")
            continue
        if path in strangers or path.startswith("/stats"):
            continue
        for request in routes.requests(method, path, wanted, known):
            effects = [box.effect_of(insider, request) for insider in team.insiders]
            seen.update(secret for effect in effects for secret in effect.leaked)
            if any(each.name in team.theirs for each in wanted) and min(e.status for e in effects) >= 400:
                faults.append(f"{method} {path}: the team itself is refused")
    assert not faults, "\n".join(faults)
    assert seen == set(team.secrets)


@pytest.mark.parametrize(
    ("role", "dialect"),
    [(None, "EG"), *((role, "EG") for role in Role if role is not Role.ADMIN), (Role.VOLUNTEER, "YE-taizzi")],
)
def test_outsiders_neither_read_nor_change(context, client, make, team, sandbox, role, dialect):
    teams_rows = sandbox([]).before
    context.sessions.configure(bind=context.engine)
    outsider = make.speaker(dialect, role=role or "volunteer")
    caller, box, faults = client(role and outsider.user), sandbox(team.secrets), []
    aimed = HARMLESS | team.theirs
    # A check on the speaker must not stand in for one on the recording, nor a filter for the country.
    disguised = aimed | {"speaker_id": str(outsider.id), "dialect": dialect, "country": None, "batch": None}

    for method, path, wanted in open_routes(create_app(context), role):
        direct = list(routes.requests(method, path, wanted, aimed))
        indirect = [each for each in routes.requests(method, path, wanted, disguised) if each not in direct]
        is_aimed = any(each.name in team.theirs for each in wanted)
        for request in direct + indirect:
            effect = box.effect_of(caller, request)
            changed = effect.lost_rows & teams_rows
            changed |= {row for row in effect.new_rows if any(s in row.encode() for s in team.secrets)}
            if is_aimed and request in direct:
                changed |= effect.new_rows
            if effect.leaked or changed:
                faults.append(f"{method} {request['url']}: {effect.status} {effect.leaked} {changed}")
    assert not faults, "\n".join(faults)


def test_a_parameter_with_an_unknown_name_is_noticed():
    app = FastAPI()

    @app.get("/things/{thing}")
    def show(thing: int, owner_id: int = 0, page: int = 1): ...

    assert unclassified(routes.parameters(app.openapi(), "GET", "/things/{thing}"), {}) == [
        "thing",
        "owner_id",
    ]
