from karawan.core.settings import Settings
from karawan.privacy import removals
from karawan.runtime.startup import open_campaign
from tests.releases.helpers import cut, merge, release, splits, voice, withdraw


def test_a_restore_repeats_the_withdrawals_and_keeps_the_whole_list(
    context, make, karawan, new_database, session, tmp_path
):
    earlier, kept, gone, staying = (voice(make) for _ in range(4))
    cut(context)
    withdraw(context, earlier)
    karawan("backup", "backup.zip")
    merge(context, kept, gone)
    withdraw(context, kept)
    withdraw(context, voice(make))
    listed = removals.current(session)
    (tmp_path / "removals.json").write_text(listed.as_json())
    assert (len(listed.removals), len(listed.for_recipients().removals), len(listed.tombstones)) == (3, 2, 4)

    place = {"data_dir": tmp_path / "restored", "database_url": new_database("template1")}
    karawan("restore", "backup.zip", "--removals", "removals.json", **place)
    with open_campaign(Settings(**place, redis_url=None)) as restored, restored.transaction() as session:
        assert set(splits(restored)) == {staying.id}
        assert release(restored).revision == release(context).revision == 2
        assert {key.split("/")[1] for key in restored.storage.keys_under("")} == {str(staying.id)}
        removals.apply(session, tmp_path / "removals.json")
        assert removals.current(session) == listed
