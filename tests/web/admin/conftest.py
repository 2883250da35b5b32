import pytest


@pytest.fixture
def admin(client, make):
    """The client of the campaign's first account, admin-1."""
    return client(make.user("admin"))
