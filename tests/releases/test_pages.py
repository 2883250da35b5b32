import json

from tests.releases.helpers import cut, voice


def test_an_admin_previews_cuts_and_reads_a_release(client, make, run_jobs):
    voice(make), voice(make), voice(make, dialect="SD")
    make.recording(make.speaker())
    admin = client(make.user("admin"))
    assert "Working out the splits" in admin.post("/release-preview", data={"train_percent": "50"}).text
    run_jobs()
    preview = admin.get("/releases").text
    for expected in (
        "Not yet reviewed",
        "Sudan has one speaker, who is in test.",
        "Thin splits",
        "Egypt: the train split is empty.",
    ):
        assert expected in preview

    assert (
        "Building the release" in admin.post("/releases", data={"version": "1.0", "no_evaluation": "on"}).text
    )
    run_jobs()
    assert "Sudan has one speaker" in admin.get("/releases/1.0").text
    assert "already exists" in admin.post("/releases", data={"version": "1.0"}).text
    assert admin.post("/releases/1.0/discard").status_code == 409
    assert "We are collecting recordings" in admin.get("/releases/1.0/datasheet").text
    assert "نجمع تسجيلات" in admin.get("/releases/1.0/datasheet?lang=ar").text


def test_a_failed_build_says_why_and_can_be_discarded(client, make, run_jobs):
    admin = client(make.user("admin"))
    admin.post("/releases", data={"version": "1.0"})
    run_jobs()
    assert "There are no accepted recordings" in admin.get("/releases/1.0").text
    admin.post("/releases/1.0/discard")
    assert admin.get("/releases/1.0").status_code == 404


def test_the_next_release_is_compared_with_the_last(context, client, make):
    voice(make)
    cut(context)
    voice(make)
    cut(context, "2")
    admin = client(make.user("admin"))
    for path in ("/releases/2", "/releases/2/datasheet"):
        assert "Changes since 1" in admin.get(path).text


def test_the_commands_from_a_preview_to_a_pruned_copy(karawan, make, tmp_path):
    leaving, _ = voice(make), voice(make)
    assert json.loads(karawan("release", "preview", "--json").stdout)["total"]["speakers"] == 2
    assert "Recordings: 2." in karawan("release", "create", "1.0", "--no-evaluation").stdout
    karawan("release", "export", "1.0", "copy", "--format", "nemo")
    withdrawn = karawan("speakers", "withdraw", leaving.id, "--yes")
    assert "revision 1" in withdrawn.stdout
    (tmp_path / "removals.json").write_text(karawan("speakers", "removals", "--for-recipients").stdout)
    assert "removed: 1" in karawan("release", "prune", "copy", "--removals", "removals.json").stdout
    (tmp_path / "copy/notes.txt").touch()
    assert karawan("release", "verify", "copy", ok=False).stderr == "extra: notes.txt\n"
