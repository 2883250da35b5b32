"""Random campaigns, held against a plain model of what each release must hold."""

import itertools
import tempfile
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from karawan.core.settings import Settings
from karawan.publishing import verifying
from karawan.runtime.startup import open_campaign
from tests.releases import helpers
from tests.support.factory import Factory

SENTENCES = [f"جملة رقم {word}" for word in ("واحد", "اثنين", "ثلاثة", "أربعة", "خمسة", "ستة")]
VERDICTS = [(), (), (), ("unclear.noise",), ("silence",)]

picks = st.integers(0, 50)
takes = st.lists(
    st.tuples(st.sampled_from(SENTENCES), st.sampled_from(["dialect", "msa"])), min_size=1, max_size=2
)


class Campaign(RuleBasedStateMachine):
    def __init__(self, database_url):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.opening = open_campaign(
            Settings(data_dir=self.folder, database_url=database_url, redis_url=None)
        )
        self.context = self.opening.__enter__()
        self.make, self.numbers = Factory(self.context), itertools.count()
        self.speakers, self.waiting = [], []
        # By recording: its speaker, for those that a release should take.
        self.eligible = {}
        self.splits = {}
        # By version: the recordings that it should hold, its revision, and its files when last exported.
        self.held, self.revisions, self.exported = {}, {}, {}

    def teardown(self):
        self.opening.__exit__(None, None, None)
        self.scratch.cleanup()

    @initialize(takes=st.lists(takes, min_size=3, max_size=3), train_share=st.sampled_from([0, 0.4]))
    def begin(self, takes, train_share):
        for each in takes:
            self.join("EG", each)
            self.judge(0, ())
        self.release(train_share)

    @rule(dialect=st.sampled_from(["EG", "SA-najdi", "SA-hijazi"]), takes=takes)
    def join(self, dialect, takes):
        self.speakers.append(self.make.speaker(dialect))
        self.record(-1, takes)

    @precondition(lambda self: self.speakers)
    @rule(pick=picks, takes=takes)
    def record(self, pick, takes):
        speaker = self.speakers[pick % len(self.speakers)]
        for text, variety in takes:
            seconds = 0.1 + next(self.numbers) % 5 / 20
            self.waiting.append(self.make.recording(speaker, seconds=seconds, text=text, variety=variety))

    @precondition(lambda self: self.waiting)
    @rule(pick=picks, reasons=st.sampled_from(VERDICTS))
    def judge(self, pick, reasons):
        recording = helpers.judge(self.make, self.waiting.pop(pick % len(self.waiting)), *reasons)
        if "silence" not in reasons:
            self.eligible[str(recording.id)] = str(recording.speaker_id)

    @precondition(lambda self: self.speakers)
    @rule(pick=picks)
    def withdraw(self, pick):
        speaker = self.speakers.pop(pick % len(self.speakers))
        helpers.withdraw(self.context, speaker)
        self.waiting = [each for each in self.waiting if each.speaker_id != speaker.id]
        theirs = {key for key, owner in self.eligible.items() if owner == str(speaker.id)}
        self.eligible = {key: owner for key, owner in self.eligible.items() if key not in theirs}
        for version, held in self.held.items():
            if held & theirs:
                held -= theirs
                self.revisions[version] += 1
                del self.exported[version]
        assert not any(str(speaker.id) in key for key in self.context.storage.keys_under(""))
        self.check_releases()

    @precondition(lambda self: any(self.splits.get(owner) != "train" for owner in self.eligible.values()))
    @rule(train_share=st.sampled_from([0, 0.4]))
    def release(self, train_share):
        version = str(len(self.held))
        summary = helpers.cut(self.context, version, train_share=train_share)
        held = {str(key) for key in helpers.items(self.context, version)}
        assert held <= self.eligible.keys()
        assert len(self.eligible) - len(held) == summary.exclusions.get("train_text", 0)
        self.held[version], self.revisions[version] = held, 0
        self.check_releases()

    def check_releases(self):
        for version, held in self.held.items():
            folder = helpers.export(self.context, self.folder / str(next(self.numbers)), version=version)
            lines, files = helpers.lines(folder), helpers.contents(folder)
            assert verifying.problems(folder) == []
            assert {line["id"] for line in lines} == held
            assert helpers.release(self.context, version).revision == self.revisions[version]
            assert self.exported.setdefault(version, files) == files
            for line in lines:
                assert self.splits.setdefault(line["speaker_id"], line["split"]) == line["split"]
                shared = {other["split"] for other in lines if other["text"] == line["text"]}
                assert line["text_overlap"] == (len(shared) > 1)


def test_releases_stay_right_through_recording_verdicts_and_withdrawal(new_database):
    run_state_machine_as_test(
        lambda: Campaign(new_database()),
        settings=settings(max_examples=5, stateful_step_count=14, phases=[Phase.generate]),
    )
