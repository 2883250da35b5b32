import pytest

from karawan.errors import Invalid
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


@pytest.mark.parametrize("typed", ["free", "CC-BY", "CC-BY-5.0", "CC-YB-4.0", "GPL", ""])
def test_a_slip_is_refused(typed):
    with pytest.raises(Invalid, match="not known"):
        licences.parse(typed)


@pytest.mark.parametrize("typed", ["MIT", "ODbL-1.0", "BSD-3-Clause", "LicenseRef-our-terms"])
def test_other_licences_are_kept_as_typed(typed):
    assert licences.parse(typed) == typed
