import pytest

from tests.support import studio


@pytest.fixture
def speaker(make):
    return make.speaker()


@pytest.fixture
def http(client, speaker):
    return client(speaker.user)


@pytest.fixture
def offer(make, http):
    make.prompt("ذَهَبَ الوَلَدُ إلى السوق")
    return studio.offers(http)[0]
