import hashlib
import io
import re
import zipfile

import pytest
from sqlalchemy import select

from karawan.core.storage import FolderStorage
from karawan.publishing import verifying
from karawan.publishing.models import AccessRequest, Download
from tests.releases.helpers import cut, lines, voice, withdraw

FORM = {
    "name": "<b>R</b>",
    "email": "r@example.org",
    "affiliation": "U",
    "purpose": "ASR",
    "accepts_terms": "on",
}


@pytest.fixture
def admin(client, make):
    return client(make.user("admin"))


@pytest.fixture
def link(client, admin):
    client().post("/data", data=FORM)
    return re.search(r"/data/\w{32}", admin.post("/access-requests/1/approve").text)[0]


@pytest.fixture
def prepare(client, link, run_jobs):
    def prepared(country):
        client().post(link, data={"version": "1", "format": "karawan", "country": country})
        run_jobs()
        return re.findall(rf"{link}/archives/\d+", client().get(link).text)

    return prepared


@pytest.mark.parametrize(
    "fault",
    [{"accepts_terms": ""}, {"email": "a@b.org\nbcc: c@d.org"}, {"purpose": " "}, {"name": "x" * 201}],
)
def test_a_request_needs_its_fields_and_the_terms(client, session, fault):
    assert client().post("/data", data=FORM | fault).status_code == 422
    assert session.scalar(select(AccessRequest)) is None


def test_nothing_is_given_before_approval_or_after_refusal(
    context, make, client, admin, link, prepare, session
):
    voice(make)
    cut(context)
    (archive,) = prepare("EG")
    assert "surveillance" in " ".join(session.scalars(select(AccessRequest)).one().terms)
    assert "&lt;b&gt;R" in admin.get("/access-requests?status=approved").text
    paths = [link, archive, f"{link}/removals.json", f"{link}/datasheets/1"]
    assert [client().get(path).status_code for path in paths] == [200] * 4
    assert [client().get(path.replace(link, "/data/" + "0" * 32)).status_code for path in paths] == [404] * 4
    admin.post("/access-requests/1/refuse")
    assert [client().get(path).status_code for path in paths] == [404] * 4


def test_a_country_downloads_in_parts_and_is_logged_once(
    context, make, client, admin, link, prepare, session, tmp_path
):
    voice(make), voice(make, dialect="SD")
    cut(context)
    (archive,) = prepare("SD")
    parts = [client().get(archive, headers={"range": f"bytes={part}"}) for part in ("0-999", "1000-")]
    whole = b"".join(part.content for part in parts)
    assert [part.status_code for part in parts] == [206, 206]
    assert hashlib.sha256(whole).hexdigest() in client().get(link).text

    zipfile.ZipFile(io.BytesIO(whole)).extractall(tmp_path)
    folder = tmp_path / "1-r0-SD-karawan"
    assert ([line["country"] for line in lines(folder)], verifying.problems(folder)) == (["SD"], [])
    assert session.scalars(select(Download.country)).all() == ["SD"]
    assert "r@example.org" in admin.get("/access-requests/downloads").text


def test_a_withdrawal_retires_the_archives_and_shows_whom_to_tell(
    context, make, client, admin, link, prepare
):
    egyptian, sudanese, _ = voice(make), voice(make, dialect="SD"), voice(make, dialect="SD")
    cut(context)
    (old,) = prepare("SD")
    client().get(old)

    withdraw(context, egyptian)
    assert "Whom to tell" not in admin.get("/admin/withdrawals").text
    withdraw(context, sudanese)
    assert client().get(old).status_code == 404
    assert list(context.storage.keys_under("archives")) == []
    assert "r@example.org" in admin.get("/admin/withdrawals").text
    listed = client().get(f"{link}/removals.json").json()
    assert [entry["speaker_ids"] for entry in listed["removals"]] == [[str(egyptian.id)], [str(sudanese.id)]]
    assert listed["tombstones"] == []
    assert "1-r2-SD" in client().get(*prepare("SD")).headers["content-disposition"]
    assert "Whom to tell" not in admin.post("/admin/withdrawals/told", data={"through": 2}).text


def test_an_archive_packed_during_a_withdrawal_is_not_kept(context, make, prepare, monkeypatch):
    leaving = voice(make)
    cut(context)
    put = FolderStorage.put

    def withdraw_first(*arguments):
        withdraw(context, leaving)
        put(*arguments)

    monkeypatch.setattr(FolderStorage, "put", withdraw_first)
    assert prepare("EG") == []
    assert list(context.storage.keys_under("archives")) == []
