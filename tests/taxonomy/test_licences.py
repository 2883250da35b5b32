import pytest

from karawan.taxonomy import licences


@pytest.mark.parametrize(
    ("source", "release", "allowed"),
    [
        ("CC0-1.0", "CC-BY-NC-4.0", True),
        ("CC-BY-4.0", "CC-BY-NC-4.0", True),
        ("CC-BY-NC-4.0", "CC-BY-NC-4.0", True),
        ("MIT", "CC-BY-4.0", True),
        ("CC-BY-NC-4.0", "CC-BY-4.0", False),
        ("CC-BY-SA-4.0", "CC-BY-NC-4.0", False),
        ("CC-BY-NC-ND-4.0", "CC-BY-NC-4.0", False),
        ("CC-BY-4.0", "CC0-1.0", False),
        ("LicenseRef-private", "CC-BY-NC-4.0", False),
    ],
)
def test_what_a_release_may_carry(source, release, allowed):
    assert licences.allows(source, release) is allowed


@pytest.mark.parametrize(("typed", "licence"), [("cc0", "CC0-1.0"), (" cc by-nc 4.0", "CC-BY-NC-4.0")])
def test_a_licence_as_people_type_it(typed, licence):
    assert licences.parse(typed) == licence
