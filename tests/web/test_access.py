import re
import uuid

import pytest
from fastapi import FastAPI
from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from karawan.accounts.models import Role
from karawan.web.app import create_app
from tests.support.routes import gates


def undeclared(app):
    return [path for _method, path, found in gates(app) if len(found) != 1]


def test_every_route_declares_who_may_call_it(context):
    assert undeclared(create_app(context)) == []


def test_a_route_that_declares_nothing_is_noticed():
    app = FastAPI(openapi_url=None)
    app.get("/open")(lambda: None)
    assert undeclared(app) == ["/open"]


@pytest.mark.parametrize("role", [None, Role.VOLUNTEER, Role.REVIEWER, Role.LEAD])
def test_each_route_turns_lower_roles_away(context, client, make, role):
    user = role and make.user(role)
    caller = client(user)
    closed = [
        (method, re.sub(r"{[^}]+}", str(uuid.uuid4()), path))
        for method, path, (gate,) in gates(create_app(context))
        if gate.role and not (user and user.is_at_least(gate.role))
    ]
    assert closed
    for method, path in closed:
        answer = caller.request(method, path, headers={"x-requested-with": "test"})
        assert answer.status_code == (403 if user else 401), (method, path)


def test_a_stranger_is_sent_to_sign_in(client):
    assert client().get("/review").url.path == "/sign-in"


def test_a_commit_that_fails_is_not_reported_as_success(context, client, make):
    reviewer = client(make.user("reviewer"))

    @event.listens_for(context.sessions, "before_commit")
    def fail(_session):
        raise OperationalError("COMMIT", None, Exception("disk full"))

    assert reviewer.post("/api/reviews/claim").status_code == 503
