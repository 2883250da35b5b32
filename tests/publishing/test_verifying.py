import pytest

from karawan.errors import Invalid, NotFound
from karawan.publishing import manifest, verifying
from tests.releases.helpers import cut, export, lines, voice


@pytest.fixture
def folder(context, make, tmp_path):
    for _ in range(3):
        voice(make, 0.2, 0.2)
    cut(context, train_share=0.3)
    return export(context, tmp_path / "out")


def test_changed_missing_and_extra_files_are_named(folder):
    changed, missing = (line["audio_filepath"] for line in lines(folder)[:2])
    (folder / changed).write_bytes(b"x")
    (folder / missing).unlink()
    (folder / "audio/.hidden").touch()
    assert set(verifying.problems(folder)) == {
        f"changed: {changed}",
        f"missing: {missing}",
        "extra: audio/.hidden",
    }

    (folder / "SHA256SUMS").write_text(f"{'0' * 64}  ../outside\n")
    with pytest.raises(Invalid, match="Line 1"):
        verifying.problems(folder)
    with pytest.raises(NotFound):
        verifying.problems(folder / "audio")


def test_leaks_are_found_even_under_fresh_checksums(folder):
    original, sums = lines(folder), manifest.read_sums(folder)

    def problems_when(field, source, target):
        donor = next(line for line in original if line["split"] == source)
        taker = next(line for line in original if line["split"] == target)
        edited = [line | {field: donor[field]} if line is taker else line for line in original]
        file = manifest.json_lines(manifest.MANIFEST, edited)
        file.write_into(folder)
        manifest.sums_file(sums | {file.name: file.sha256}).write_into(folder)
        return [" ".join(problem.split()[:2]) for problem in verifying.problems(folder)]

    assert problems_when("speaker_id", "dev", "test") == ["leak: speaker"]
    assert problems_when("text", "test", "train") == ["leak: the"]
    assert problems_when("sha256", "dev", "test") == ["mismatch: the", "leak: audio"]
    assert problems_when("text", "dev", "test") == []
