import shutil

import pytest
from sqlalchemy import select, update

from karawan.accounts.models import Consent, Speaker, Tombstone, User
from karawan.errors import Conflict, Invalid
from karawan.recordings.models import Recording, Status
from karawan.releases.models import Split
from tests.releases.helpers import contents, cut, export, merge, splits, summary_of, voice, withdraw
from tests.support.factory import write_corpus


def test_the_next_release_mends_a_voice_in_two_splits_and_says_so_once(
    context, make, client, session, tmp_path
):
    speakers = [voice(make), voice(make)]
    cut(context)
    before = contents(export(context, tmp_path / "before"))
    gone, kept = sorted(speakers, key=lambda speaker: splits(context)[speaker.id])
    admin, form = client(make.user("admin")), {"speaker": kept.id, "other": gone.id}
    assert "This account is deleted" in admin.get("/admin/withdrawals", params=form).text
    assert "now one speaker" in admin.post("/admin/withdrawals/merge", data=form | {"confirmed": "on"}).text

    assert session.get(User, gone.user_id) is None
    assert contents(export(context, tmp_path / "after")) == before
    assert cut(context, "2").changes.moved == 1
    assert splits(context, "2") == {kept.id: Split.DEV}
    readme = (export(context, tmp_path / "2", version="2") / "README.md").read_text()
    assert "two speakers, in test and in dev, proved to be one person" in readme
    assert cut(context, "3").mended == []


def test_a_withdrawal_takes_every_id_that_the_person_had(context, make):
    first, second, third, other = (voice(make) for _ in range(4))
    cut(context)
    merge(context, second, first)
    merge(context, third, second)
    removal = withdraw(context, third)
    assert set(removal.speaker_ids) == {str(each.id) for each in (first, second, third)}
    assert (set(splits(context)), summary_of(context).total.speakers) == ({other.id}, 1)
    assert {key.split("/")[1] for key in context.storage.keys_under("")} == {str(other.id)}


def test_verdicts_on_what_proves_to_be_ones_own_speech_are_undone(context, make, client, session):
    reviewer, volunteer = make.speaker(role="reviewer"), make.speaker()
    recording = make.recording(volunteer)
    client(reviewer.user).post(f"/api/recordings/{recording.id}/verdicts", json={"decision": "accept"})
    assert session.scalar(select(Recording.status)) is Status.ACCEPTED
    with pytest.raises(Conflict, match="higher role"):
        merge(context, volunteer, reviewer)
    with pytest.raises(Invalid):
        merge(context, reviewer, reviewer)
    merge(context, reviewer, volunteer)
    assert session.execute(select(Recording.speaker_id, Recording.status)).one() == (
        reviewer.id,
        Status.PENDING,
    )


def test_later_clips_of_a_merged_speaker_go_to_the_one_who_stayed(context, make, session, karawan, tmp_path):
    def bring_in(speakers):
        shutil.rmtree(tmp_path / "corpus", ignore_errors=True)
        manifest = write_corpus(tmp_path / "corpus", speakers) / "manifest.jsonl"
        return karawan("corpus", "import", manifest, "--dialect", "EG", "--licence", "CC0-1.0").stdout

    bring_in("a")
    gone, kept = session.scalars(select(Speaker)).one(), make.speaker("SA")
    merge(context, kept, gone)
    assert bring_in("aa").startswith("1 imported, 1 already here")
    owners = session.execute(select(Recording.speaker_id, Recording.country_code)).all()
    assert owners == [(kept.id, "SA")] * 2
    withdraw(context, kept)
    assert gone.source_hash in session.scalars(select(Tombstone.hash)).all()


def test_no_opt_in_is_gained_by_a_merge(context, make, session):
    kept, gone = make.speaker(), make.speaker()
    session.execute(update(Consent).filter_by(speaker_id=gone.id).values(allows_synthesis=True))
    session.commit()
    merge(context, kept, gone)
    assert session.scalars(select(Consent.allows_synthesis)).all() == [False] * 2
