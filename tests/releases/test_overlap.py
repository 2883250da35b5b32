from sqlalchemy import select

from karawan.prompts.models import Prompt
from karawan.releases.models import SpeakerSplit, Split
from karawan.releases.overlap import read_in_other_split


def test_a_prompt_is_marked_only_for_speakers_of_another_split(make, session):
    dev, test, other_test, new = (make.speaker() for _ in range(4))
    for speaker, split in [(dev, Split.DEV), (test, Split.TEST), (other_test, Split.TEST)]:
        session.add(SpeakerSplit(speaker_id=speaker.id, split=split))
    read, _unread = make.prompt(), make.prompt()
    make.recording(test, prompt=read)

    def marked(speaker):
        return session.scalars(select(Prompt.id).where(read_in_other_split(speaker.id))).all()

    assert (marked(dev), marked(other_test), marked(new)) == ([read.id], [], [])
