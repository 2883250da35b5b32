"""What a reviewer reads while listening."""

from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from karawan.arabic import forms
from karawan.recordings.models import Recording


class Piece(NamedTuple):
    kind: Literal["kept", "removed", "added"]
    text: str


def text_to_check(recording: Recording) -> str:
    """Return the text as the speaker read it, vowel marks and all, unless a reviewer corrected it."""
    return (
        recording.text if recording.transcript == forms.transcript(recording.text) else recording.transcript
    )


def marked(shown: str, edited: str) -> list[Piece]:
    """Split `edited` into runs of words, with those that it dropped from `shown` in their places."""
    old, new = shown.split(), edited.split()
    pieces = []
    for change, i, j, m, n in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if change != "equal" and i < j:
            pieces.append(Piece("removed", " ".join(old[i:j])))
        if m < n:
            pieces.append(Piece("kept" if change == "equal" else "added", " ".join(new[m:n])))
    return pieces
