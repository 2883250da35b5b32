import pytest
from sqlalchemy import delete, func, select, update

from karawan.accounts.models import AgeGroup, Consent, Gender
from karawan.core.database import now
from karawan.core.models import Job, JobState, Queue
from karawan.core.storage import FolderStorage
from karawan.errors import Conflict, Invalid
from karawan.prompts.models import Batch, Prompt
from karawan.recordings.models import Corpus, Recording
from karawan.releases import building, checking, versions
from karawan.releases.models import CheckedAudio, Exclusion, Release, ReleaseItem, SpeakerSplit, Split
from karawan.runtime.execution import execute
from tests.releases.helpers import cut, items, judge, queue, release, splits, voice, withdraw
from tests.support.factory import wav


def change(context, model, row_id, **values):
    with context.transaction() as session:
        session.execute(update(model).where(model.id == row_id).values(values))


def imported(make, licence):
    recording = make.recording(make.speaker(), accepted=True, seconds=0.3)
    with make.context.transaction() as session:
        session.add(corpus := Corpus(name=f"Under {licence}", licence=licence))
    change(make.context, Recording, recording.id, corpus_id=corpus.id, consent_id=None)
    return recording


def test_every_recording_is_in_a_subset_or_has_a_reason(context, make, session):
    speaker = make.speaker()

    def take(**columns):
        return make.recording(speaker, seconds=0.3, **columns)

    def of_prompt(licence=None, **columns):
        prompt = make.prompt(**columns)
        change(context, Batch, prompt.batch_id, licence=licence)
        return take(accepted=True, prompt=prompt)

    deleted = take(accepted=True)
    change(context, Recording, deleted.id, deleted_at=now())
    expected = {
        take(accepted=True, audio=wav(0.3, seed=999)): "dialectal",
        take(accepted=True, variety="msa"): "accented",
        take(accepted=True, variety="classical"): "accented",
        judge(make, take(), "unclear.echo"): "noise",
        imported(make, "CC0-1.0"): "dialectal",
        imported(make, "CC-BY-4.0"): "dialectal",
        of_prompt("CC-BY-4.0"): "dialectal",
        take(): "pending",
        deleted: "deleted",
        judge(make, take(), "unclear.noise", "mismatch.minor"): "rejected",
        judge(make, take(), "unclear.speakers"): "other_voices",
        imported(make, "CC-BY-ND-4.0"): "licence",
        of_prompt("CC-BY-SA-4.0"): "text_licence",
        of_prompt(status="rejected", rejection_reason="personal_data"): "unfit_text",
        make.recording(make.speaker(), accepted=True, audio=wav(0.3, seed=999)): "duplicate_audio",
    }
    summary = cut(context)

    held = items(context)
    found = {key: item.subset for key, item in held.items()}
    found |= dict(session.execute(select(Exclusion.recording_id, Exclusion.reason)).all())
    assert found == {recording.id: fate for recording, fate in expected.items()}
    assert [item.noise_reasons for item in held.values() if item.noise_reasons] == [["unclear.echo"]]
    assert (summary.total.recordings, sum(summary.exclusions.values())) == (7, 8)
    assert [(source.name, source.is_text) for source in summary.sources] == [
        ("Under CC-BY-4.0", False),
        ("Under CC0-1.0", False),
        ("test", True),
    ]
    assert "other_voices" not in cut(context, "2", other_voices=True).exclusions


def test_speakers_keep_their_split_and_new_ones_restore_the_balance(context, make):
    voice(make, 0.6), voice(make, 0.3)
    cut(context)
    voice(make, 0.2), voice(make, 0.1)
    summary = cut(context, "2")
    assert splits(context).items() <= splits(context, "2").items()
    assert [cell.seconds for cell in summary.cells] == pytest.approx([0.6, 0.6])
    assert (summary.changes.version, summary.changes.added, summary.changes.new_speakers) == ("1", 2, 2)


def test_shared_sentences_leave_train_and_are_marked_in_dev_and_test(context, make):
    for _ in range(4):
        make.recording(voice(make), accepted=True, seconds=0.3, text="جملة يقرؤها الجميع" + "!" * _)
    summary = cut(context, train_share=0.5)
    assert summary.exclusions == {"train_text": 2}
    marked = [(item.split, item.text[:4]) for item in items(context).values() if item.text_overlap]
    assert sorted(marked) == [(Split.DEV, "جملة"), (Split.TEST, "جملة")]
    assert summary.total.overlapping == 2
    cut(context, "2")
    assert release(context, "2").train_share == 0.5


def test_age_and_gender_are_hidden_under_five_speakers_and_again_when_one_leaves(context, make):
    profile = {"gender": Gender.FEMALE, "age_group": AgeGroup.TWENTIES}
    najdi = [voice(make, dialect="SA-najdi", **profile) for _ in range(5)]
    voice(make, dialect="SA-hijazi", **profile)

    def shown():
        return {item.dialect for item in items(context).values() if item.gender or item.age_group}

    assert cut(context).hidden_dialects == ["SA-hijazi"]
    assert shown() == {"SA-najdi"}
    withdraw(context, najdi[0])
    assert shown() == set()


def test_synthesis_is_allowed_only_where_the_speaker_said_so(context, make):
    willing, _ = voice(make), voice(make)
    with context.transaction() as session:
        session.execute(update(Consent).filter_by(speaker_id=willing.id).values(allows_synthesis=True))
    cut(context)
    assert [item.speaker_id for item in items(context).values() if item.allows_synthesis] == [willing.id]


def test_a_preview_is_the_cut_and_leaves_nothing_behind(context, make, session):
    for seconds in (0.2, 0.3, 0.5):
        make.recording(voice(make, seconds), seconds=0.2)
    preview = building.rehearse(session, 0.3, other_voices=False)
    session.commit()
    for model in (Release, ReleaseItem, Exclusion, SpeakerSplit):
        assert session.scalar(select(func.count()).select_from(model)) == 0
    assert cut(context, train_share=0.3) == preview


def test_a_killed_build_shows_nothing_and_resumes_without_reading_again(context, make, session, monkeypatch):
    voice(make, 0.2, 0.2, 0.2), voice(make, 0.2, 0.2)
    reads, get = [], FolderStorage.get

    def killed(*_):
        raise KeyboardInterrupt

    def counted(storage, key):
        if len(reads) == 2 and dying:
            killed()
        reads.append(key)
        return get(storage, key)

    monkeypatch.setattr(FolderStorage, "get", counted)
    monkeypatch.setattr(checking, "_FILES_PER_STEP", 2)
    job_id, dying = queue(context), True
    with pytest.raises(KeyboardInterrupt):
        execute(context, job_id)
    dying = False
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(checking, "check_rest", killed)
        execute(context, job_id)
    assert (release(context).published_at, items(context)) == (None, {})
    assert session.scalar(select(SpeakerSplit)) is None

    execute(context, job_id)
    assert len(items(context)) == len(reads) == 5
    assert session.scalar(select(CheckedAudio)) is None


def test_a_withdrawal_during_a_build_is_honoured(context, make, monkeypatch):
    leaving, staying = voice(make), voice(make)
    note = checking._note

    def withdraw_first(*arguments):
        withdraw(context, leaving)
        note(*arguments)

    monkeypatch.setattr(checking, "_note", withdraw_first)
    cut(context)
    assert splits(context) == {staying.id: Split.TEST}


def test_lost_audio_is_made_again_or_else_stops_the_build(context, make, session):
    recording = make.recording(make.speaker(), accepted=True)
    flac = context.storage.get(recording.audio_key)
    context.storage.put(recording.audio_key, b"")
    cut(context)
    assert context.storage.get(recording.audio_key) == flac

    context.storage.delete_under("speakers")
    execute(context, job_id := queue(context, "2"))
    assert str(recording.id) in session.get_one(Job, job_id).error
    with pytest.raises(Conflict):
        versions.published(session, "2")


def test_the_baselines_are_queued_with_the_publication(context, make, session):
    voice(make)
    execute(context, job_id := queue(context, evaluate=True, models=["some/model"]))
    job = session.scalars(select(Job).filter_by(kind="evaluation.baselines")).one()
    assert (job.queue, job.parent_id, job.state) == (Queue.GPU, job_id, JobState.QUEUED)
    assert job.arguments == {"release_id": release(context).id, "models": ["some/model"]}
    assert release(context).published_at


def test_later_changes_leave_a_release_alone_and_show_in_the_next(context, make):
    prompt, speaker = make.prompt(), voice(make)
    edited, gone = (make.recording(speaker, accepted=True, prompt=prompt) for _ in range(2))
    cut(context)
    change(context, Recording, edited.id, transcript="نص آخر")
    change(context, Recording, gone.id, deleted_at=now())
    with context.transaction() as session:
        session.execute(delete(Prompt))
    changes = cut(context, "2").changes
    assert [items(context)[each.id].text for each in (edited, gone)] == [prompt.text] * 2
    assert (changes.added, changes.removed, changes.reworded, changes.moved) == (0, 1, 1, 0)


@pytest.mark.parametrize(
    ("version", "train_share"), [("", 0), ("../1", 0), ("1 0", 0), ("1", -0.1), ("1", 1), ("1", float("nan"))]
)
def test_a_bad_version_or_share_is_refused(session, version, train_share):
    with pytest.raises(Invalid):
        versions.create(session, None, version, train_share=train_share)
