"""Each test gets a database of its own, copied from one that the migrations built."""

import uuid

import pytest
from fastapi.testclient import TestClient
from hypothesis import settings as hypothesis_settings
from sqlalchemy import text

from karawan.core.models import Queue
from karawan.core.settings import Settings
from karawan.runtime.execution import execute, unattended
from karawan.runtime.startup import open_campaign, open_database
from karawan.web.app import create_app
from tests.support.factory import Factory
from tests.support.processes import Command, Server, environment

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def _settings(data_dir, database_url=None):
    return Settings(data_dir=data_dir, database_url=database_url, redis_url=None, public_url=None)


@pytest.fixture(scope="session")
def new_database(tmp_path_factory):
    """Return a function that copies a database, by default a migrated one, and gives the URL."""
    folder = tmp_path_factory.mktemp("cluster")
    with (
        open_database(_settings(folder)) as engine,
        engine.connect().execution_options(isolation_level="AUTOCOMMIT") as admin,
    ):
        sockets = admin.scalar(text("SHOW unix_socket_directories"))
        admin.execute(text("ALTER SYSTEM SET fsync = off"))
        admin.execute(text("SELECT pg_reload_conf()"))

        def create(template="migrated", name=None):
            name = name or f"test_{uuid.uuid4().hex}"
            admin.execute(text(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY"))
            return f"postgresql://karawan@/{name}?host={sockets}"

        with open_campaign(_settings(folder, create("template1", "migrated"))):
            pass
        yield create


@pytest.fixture
def context(new_database, tmp_path):
    with open_campaign(_settings(tmp_path / "data", new_database())) as context:
        yield context


@pytest.fixture
def session(context):
    with context.sessions() as session:
        yield session


@pytest.fixture
def make(context):
    return Factory(context)


@pytest.fixture
def run_jobs(context):
    """Return a function that runs jobs until none is due."""

    def run():
        while due := unattended(context, list(Queue), limit=100):
            for job_id, _queue in due:
                execute(context, job_id)

    return run


@pytest.fixture(scope="session")
def app():
    """One application serves every test in turn, since working out its routes takes longer than most do."""
    return create_app(None)


@pytest.fixture
def client(app, context, make):
    """Return a function that gives an HTTP client for a user, or for a stranger."""
    app.state.context = context

    def client_for(user=None):
        headers = {"accept-language": "en"} | (
            {"authorization": f"Bearer {make.token(user)}"} if user else {}
        )
        return TestClient(app, headers=headers)

    return client_for


@pytest.fixture
def karawan(context, tmp_path):
    """The command line, on the test's campaign."""
    settings = context.settings
    return Command(environment(data_dir=settings.data_dir, database_url=settings.database_url), cwd=tmp_path)


@pytest.fixture
def server(karawan):
    with Server(karawan) as server:
        yield server
