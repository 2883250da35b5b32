from pathlib import Path

import pytest

from karawan.accounts.models import Gender
from karawan.errors import Conflict, Invalid
from karawan.privacy import removals
from karawan.publishing import pruning, removal_list, verifying
from karawan.publishing.formats import FORMATS, huggingface
from tests.releases.helpers import contents, cut, export, lines, voice, withdraw


def recipients_list(context):
    with context.transaction() as session:
        return removals.current(session).for_recipients()


def test_a_pruned_copy_has_the_data_of_the_new_revision_in_every_format(context, make, tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface, "SHARD_BYTES", 100)
    monkeypatch.setattr(huggingface, "ROWS_PER_GROUP", 1)
    leaving, *_ = (voice(make, 0.2, 0.2, gender=Gender.MALE) for _ in range(5))
    make.recording(leaving, accepted=True, variety="msa")
    cut(context)
    copies = {name: export(context, tmp_path / name, name) for name in FORMATS}
    assert len(list(copies["huggingface"].rglob("*.parquet"))) == 11
    withdraw(context, leaving)

    for name, folder in copies.items():
        assert [pruning.prune(folder, recipients_list(context)) for _ in range(2)] == [3, 0]
        assert verifying.problems(folder) == []
        pruned, revised = contents(folder), contents(export(context, tmp_path / "revised" / name, name))
        assert pruned.keys() == revised.keys()
        assert {file for file in pruned if pruned[file] != revised[file]} == {
            "README.md",
            "release.json",
            "SHA256SUMS",
        }
        readme = pruned["README.md"].decode()
        assert (readme.count("## This copy"), readme.count("## Citation")) == (1, 1)
        assert "data/accented" not in readme


@pytest.mark.parametrize(("step", "survivals"), [("write_bytes", 1), ("replace", 0), ("replace", 2)])
def test_an_interrupted_prune_is_completed_and_spares_other_files(
    context, make, tmp_path, monkeypatch, step, survivals
):
    leaving, staying = voice(make), voice(make)
    cut(context)
    folder = export(context, tmp_path / "out")
    (folder / "my-notes.txt").write_text("mine")
    withdraw(context, leaving)
    real, calls = getattr(Path, step), []

    def dying(*arguments):
        if len(calls) == survivals:
            raise KeyboardInterrupt
        calls.append(real(*arguments))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Path, step, dying)
        pruning.prune(folder, recipients_list(context))
    pruning.prune(folder, recipients_list(context))
    assert [line["speaker_id"] for line in lines(folder)] == [str(staying.id)]
    assert verifying.problems(folder) == ["extra: my-notes.txt"]


def test_an_edited_copy_or_a_wrong_file_is_refused(context, make, tmp_path):
    voice(make)
    cut(context)
    folder = export(context, tmp_path / "out")
    with pytest.raises(Invalid, match="not a removal list"):
        removal_list.read(folder / "release.json")
    (folder / "manifest.jsonl").write_text("")
    with pytest.raises(Conflict, match=r"changed: manifest\.jsonl"):
        pruning.prune(folder, recipients_list(context))
