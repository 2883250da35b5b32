import shutil

import pytest
from sqlalchemy import func, select

from karawan.accounts.models import AgeGroup, Gender, Speaker
from karawan.corpora import reading
from karawan.errors import UserError
from karawan.recordings.models import Corpus, Recording, Status
from tests.support import needs
from tests.support.factory import write_corpus

TERMS = ["--dialect", "eg", "--licence", "cc by 4.0"]


def count(session, column):
    return session.scalar(select(func.count(column)))


def test_a_common_voice_folder_arrives_accepted_and_only_once(karawan, session):
    arguments = [
        "corpus",
        "import",
        needs.shared("common-voice-ar"),
        *TERMS,
        "--variety",
        "msa",
        "--verified",
    ]
    assert karawan(*arguments).stdout.startswith("57 imported, 0 already here")
    assert karawan(*arguments).stdout.startswith("0 imported, 57 already here")
    assert session.scalars(select(Recording.status)).all() == [Status.ACCEPTED] * 57
    assert count(session, Speaker.id) == 25
    assert session.scalars(select(Speaker).filter_by(gender=Gender.FEMALE, age_group=AgeGroup.TEENS)).first()
    assert session.scalar(select(Corpus.licence)) == "CC-BY-4.0"


def test_bad_files_are_named_and_the_rest_wait_for_review(karawan, session, tmp_path):
    folder = write_corpus(tmp_path / "corpus", "aabc")
    (folder / "1.wav").unlink()
    (folder / "2.wav").write_text("not audio")
    with (folder / "manifest.jsonl").open("a") as manifest:
        manifest.write('\n{"audio_filepath": "0.wav", "text": "بلا متحدث"}\nnot json\n')

    result = karawan("corpus", "import", folder / "manifest.jsonl", *TERMS)

    assert result.stdout.startswith("2 imported, 0 already here, 4 unreadable")
    for named in [
        "1.wav: The file is missing",
        "2.wav: ",
        "Line 6 has no speaker_id",
        "Line 7 is not a JSON",
    ]:
        assert named in result.stderr
    rows = session.execute(select(Recording.status, Recording.shown_text, Recording.transcript)).all()
    assert rows == [(Status.PENDING, "صَبَاح الخير", "صباح الخير")] * 2
    assert count(session, Speaker.id) == 2


def test_a_voice_keeps_its_speaker_when_its_folder_is_renamed_and_grows(karawan, session, tmp_path):
    karawan("corpus", "import", write_corpus(tmp_path / "first", "ab"), *TERMS)
    shutil.copytree(tmp_path / "first", tmp_path / "renamed")
    karawan("corpus", "import", write_corpus(tmp_path / "renamed", "aba"), *TERMS)
    assert (count(session, Recording.id), count(session, Speaker.id)) == (3, 2)

    karawan("corpus", "import", write_corpus(tmp_path / "another", "a", first_seed=10), *TERMS)
    assert count(session, Speaker.id) == 3


def test_todays_common_voice_columns_are_read_by_name():
    listing = reading.read(needs.shared("common-voice-current-columns.tsv"))
    assert (len(listing.clips), listing.problems) == (711, [])
    assert listing.clips[1].text.startswith('"Niech')
    assert (
        sum(clip.age_group is AgeGroup.FORTIES and clip.gender is Gender.MALE for clip in listing.clips)
        == 166
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256"])
def test_a_listing_saved_by_a_spreadsheet_reads_the_same(tmp_path, encoding):
    text = 'جلسة التسجيل\r\n\r\nClient_ID\tPath\tSentence\tAge\r\n\t\t\t\r\n7\ta.mp3\tقال "مرحبا بكم\t34\r\n'
    (tmp_path / "validated.tsv").write_bytes(text.encode(encoding))
    (clip,) = reading.read(tmp_path).clips
    assert clip == reading.Clip(tmp_path / "clips" / "a.mp3", 'قال "مرحبا بكم', "7", None, AgeGroup.THIRTIES)


@pytest.mark.parametrize("separator", "\t,;")
def test_a_listing_with_quotes_or_another_separator_reads_the_same(tmp_path, separator):
    rows = '"Client ID"|"path"|"sentence"\n||\n"7"|"a.mp3"|"قال ""نعم""; ثم, مضى"\n7|b.mp3|خلية|زائدة\n'
    (tmp_path / "validated.tsv").write_text(rows.replace("|", separator))
    listing = reading.read(tmp_path)
    assert [clip.text for clip in listing.clips] == ['قال "نعم"; ثم, مضى']
    assert listing.problems == ["validated.tsv: Line 4 has a separator or a line break inside a cell."]


def test_a_folder_with_no_listing_is_explained(tmp_path):
    with pytest.raises(UserError, match=r"validated\.tsv"):
        reading.read(tmp_path)
    (tmp_path / "manifest.jsonl").touch()
    with pytest.raises(UserError, match="lists no recordings"):
        reading.read(tmp_path)
