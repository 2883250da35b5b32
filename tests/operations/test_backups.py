import lzma
from pathlib import Path

import pytest
from sqlalchemy import func, select

from karawan.accounts.models import Speaker
from karawan.core.database import Base
from karawan.core.settings import Settings
from karawan.operations import backups
from karawan.publishing import archives
from karawan.recordings import own
from karawan.recordings.models import Recording, Status
from karawan.releases import versions
from karawan.runtime.startup import open_campaign
from karawan.runtime.workers import wait_for
from tests.releases.helpers import cut, voice
from tests.support.processes import Command, environment
from tests.support.traffic import Traffic


@pytest.fixture
def elsewhere(new_database, tmp_path):
    """The command line on an empty place. Its `open` opens the campaign there."""
    place = {"data_dir": tmp_path / "elsewhere", "database_url": new_database("template1")}
    karawan = Command(environment(**place), cwd=tmp_path)
    karawan.open = lambda: open_campaign(Settings(**place))
    return karawan


def contents(context):
    with context.transaction() as session:
        rows = {
            name: sorted(map(repr, session.execute(select(table))))
            for name, table in Base.metadata.tables.items()
        }
    return rows, {key: context.storage.get(key) for key in context.storage.keys_under("")}


def test_a_restored_campaign_has_every_row_and_file_and_goes_on(karawan, elsewhere, context, make):
    make.recording(make.speaker(), accepted=True, text='قال "نعم" \\ ثم مضى', prompt=make.prompt())
    karawan("release", "create", "1.0", "--no-evaluation")
    karawan("backup", "campaign.tar")

    assert "--removals" in elsewhere("restore", "campaign.tar", ok=False).stderr
    elsewhere("restore", "campaign.tar", "--no-removals")

    with elsewhere.open() as restored:
        assert contents(restored) == contents(context)
    elsewhere("release", "create", "1.1", "--no-evaluation")
    assert "already a campaign" in elsewhere("restore", "campaign.tar", "--no-removals", ok=False).stderr
    assert "already exists" in karawan("backup", "campaign.tar", ok=False).stderr


def test_downloads_are_left_out_and_packed_again(context, make, new_database, tmp_path):
    def packed(campaign):
        with campaign.transaction() as session:
            release = versions.published(session, "1")
            archives.prepare(session, release, "karawan", ["EG"])
            archive = archives.listed(session, release, "karawan")["EG"]
            job_id, key = archive.job.id, archives.key(archive)
        wait_for(campaign, job_id, lambda _jobs: None, here=True)
        return campaign.storage.get(key)

    voice(make)
    cut(context)
    download = packed(context)
    backups.back_up(context, tmp_path / "campaign.tar", lambda *_: None)
    assert b"files/archives" not in (tmp_path / "campaign.tar").read_bytes()

    place = Settings(data_dir=tmp_path / "elsewhere", database_url=new_database("template1"))
    with open_campaign(place, migrate=False) as restored:
        backups.restore(restored, tmp_path / "campaign.tar", lambda *_: None, None)
        assert packed(restored) == download


def test_a_backup_taken_under_load_is_consistent(karawan, elsewhere, server, make):
    for _ in range(100):
        make.prompt()
    with Traffic(make, [server.url], volunteers=3, reviewers=1).flowing() as traffic:
        traffic.wait_for_more()
        promised = set(traffic.takes)
        karawan("backup", "campaign.tar")
    elsewhere("restore", "campaign.tar", "--no-removals")
    assert "are intact" in elsewhere("doctor").stdout
    with elsewhere.open() as restored, restored.transaction() as session:
        assert promised <= set(session.scalars(select(Recording.id)))


def test_a_restore_does_not_revive_a_voice_withdrawn_since(karawan, elsewhere, make, tmp_path):
    gone, stays = make.speaker(), make.speaker()
    for speaker in (gone, stays):
        make.recording(speaker, accepted=True)
    karawan("release", "create", "1.0", "--no-evaluation")
    regretted = make.recording(stays)
    karawan("backup", "campaign.tar")
    karawan("speakers", "withdraw", gone.id, "--yes")
    with make.context.transaction() as session:
        own.delete(session, stays, regretted.id)
    (tmp_path / "removals.json").write_text(karawan("speakers", "removals").stdout)

    elsewhere("restore", "campaign.tar", "--removals", "removals.json")

    with elsewhere.open() as restored, restored.transaction() as session:
        assert session.scalars(select(Speaker.id)).all() == [stays.id]
        assert not [key for key in restored.storage.keys_under("") if str(gone.id) in key]
        assert session.get(Recording, regretted.id).deleted_at
        assert regretted.original_key not in restored.storage.keys_under("")
    elsewhere("release", "export", "1.0", "out")
    assert str(gone.id) not in (tmp_path / "out/manifest.jsonl").read_text()


@pytest.mark.parametrize(
    "damage", [lambda whole: whole[: len(whole) // 2], lambda whole: whole.replace(b"fLaC", b"junk")]
)
def test_a_damaged_backup_restores_nothing(karawan, elsewhere, make, tmp_path, damage):
    make.recording(make.speaker())
    karawan("backup", "campaign.tar")
    (tmp_path / "damaged.tar").write_bytes(damage((tmp_path / "campaign.tar").read_bytes()))
    assert (
        "not a whole Karawan backup" in elsewhere("restore", "damaged.tar", "--no-removals", ok=False).stderr
    )
    assert not (tmp_path / "elsewhere/files").exists()


def test_the_doctor_names_missing_and_damaged_audio(karawan, context, make):
    speaker = make.speaker()
    lost, damaged = make.recording(speaker), make.recording(speaker)
    context.storage.delete(lost.original_key)
    context.storage.put(damaged.audio_key, b"junk")
    report = karawan("doctor", ok=False).stdout
    assert f"1 missing: {lost.original_key}" in report
    assert f"1 damaged: {damaged.audio_key}" in report


def test_a_campaign_stored_by_the_first_version_opens_whole(elsewhere, tmp_path):
    stored = Path(__file__).with_name("stored_campaign.tar.xz")
    (tmp_path / "stored.tar").write_bytes(lzma.decompress(stored.read_bytes()))
    elsewhere("restore", "stored.tar", "--no-removals")
    elsewhere("doctor")
    elsewhere("release", "export", "1.0", "out")
    elsewhere("release", "verify", "out")
    with elsewhere.open() as restored, restored.transaction() as session:
        statuses = dict(
            session.execute(select(Recording.status, func.count()).group_by(Recording.status)).all()
        )
    assert statuses == {Status.ACCEPTED: 4, Status.REJECTED: 1, Status.PENDING: 1}
