import pytest
from hypothesis import given
from hypothesis import strategies as st

from karawan.recordings.models import Status
from karawan.verification import edits
from karawan.verification.models import Decision, Verdict
from karawan.verification.status import outcome_of


def history(*entries):
    """Each entry is a decision, or a dictionary of columns. Ids count from 1."""
    columns = [entry if isinstance(entry, dict) else {"decision": entry} for entry in entries]
    return [Verdict(**{"id": n, "quorum": 1, "reasons": []} | each) for n, each in enumerate(columns, 1)]


ACCEPT, REJECT, UNSURE = Decision
ONE_OF_TWO = {"decision": ACCEPT, "quorum": 2}


def ruling(decision):
    return {"decision": decision, "is_ruling": True}


@pytest.mark.parametrize(
    ("entries", "status"),
    [
        ([], Status.PENDING),
        ([ACCEPT], Status.ACCEPTED),
        ([REJECT, REJECT], Status.REJECTED),
        ([UNSURE], Status.DISPUTED),
        ([ACCEPT, ACCEPT, REJECT], Status.DISPUTED),
        ([ONE_OF_TWO], Status.PENDING),
        ([ONE_OF_TWO, ONE_OF_TWO], Status.ACCEPTED),
        ([ACCEPT, {"decision": ACCEPT, "quorum": 3}], Status.ACCEPTED),
        ([ACCEPT, {"replaces_id": 1}], Status.PENDING),
        ([ACCEPT, {"decision": REJECT, "replaces_id": 1}], Status.REJECTED),
        ([ACCEPT, UNSURE, ruling(REJECT), ACCEPT], Status.REJECTED),
        ([ruling(ACCEPT), ruling(REJECT), {"replaces_id": 2}], Status.ACCEPTED),
    ],
)
def test_verdicts_make_a_status(entries, status):
    assert outcome_of(history(*entries)).status is status


def test_only_the_reasons_of_the_deciding_verdicts_stand():
    noise, dialect = ({"decision": REJECT, "reasons": [reason]} for reason in ("unclear.noise", "dialect"))
    assert outcome_of(history(noise, dialect)).reasons == ["dialect", "unclear.noise"]
    assert outcome_of(history(noise, dialect | {"is_ruling": True})).reasons == ["dialect"]
    assert outcome_of(history(noise, ACCEPT)).reasons == []


ENTRIES = st.fixed_dictionaries(
    {
        "decision": st.sampled_from(Decision),
        "is_ruling": st.booleans(),
        "quorum": st.integers(1, 3),
        "reasons": st.lists(st.sampled_from(["silence", "dialect"]), unique=True),
        "transcript": st.sampled_from([None, "نعم", "لا"]),
    }
)


@given(st.lists(ENTRIES, max_size=6), ENTRIES)
def test_an_undo_leaves_no_trace_in_the_outcome(earlier, mistake):
    undone = history(*earlier, mistake, {"replaces_id": len(earlier) + 1})
    assert outcome_of(undone) == outcome_of(history(*earlier))


WORDS = st.lists(st.sampled_from(["أنا", "عايز", "أروح", "البيت"]), max_size=8).map(" ".join)


@given(WORDS, WORDS)
def test_a_marked_edit_holds_both_texts(shown, edited):
    pieces = edits.marked(shown, edited)
    assert " ".join(text for kind, text in pieces if kind != "added") == shown
    assert " ".join(text for kind, text in pieces if kind != "removed") == edited


def test_a_later_correction_leaves_a_rulings_transcript_alone():
    entries = history(ruling(ACCEPT) | {"transcript": "ruled"}, {"decision": ACCEPT, "transcript": "later"})
    assert outcome_of(entries).correction == "ruled"
