import pytest

from tests.support.people import PASSWORD, invite, join


@pytest.fixture
def lead(client, make):
    return client(make.user("lead"))


@pytest.fixture
def link(lead):
    return invite(lead)


@pytest.fixture
def phone(client, link):
    """A browser in which the volunteer Hudhud 7 has just joined."""
    phone = client()
    assert join(phone, link, alias="Hudhud 7").status_code == 303
    return phone


@pytest.fixture
def locked_phone(phone):
    """The same, once they have set a password."""
    assert phone.post("/account/password", data={"password": PASSWORD}).status_code == 200
    return phone
