"""Reviewing over the API, in a line each."""

from karawan.verification.options import ReviewOptions


def configure(context, **options):
    with context.transaction() as session:
        ReviewOptions(**options).save(session)


def claim(caller, path="/api/reviews/claim", **body):
    """Return the ids of the recordings that a claim brings."""
    answer = caller.post(path, json=body or None).raise_for_status()
    return [recording["id"] for recording in answer.json()["recordings"]]


def judge(caller, recording, decision="accept", *reasons, **body):
    """Give a verdict on a recording or an id, and return the receipt."""
    path = f"/api/recordings/{getattr(recording, 'id', recording)}/verdicts"
    answer = caller.post(path, json={"decision": decision, "reasons": reasons, **body})
    assert answer.status_code == 200, answer.text
    return answer.json()


def undo(caller, receipt):
    return caller.post(f"/api/verdicts/{receipt['verdict_id']}/undo").raise_for_status().json()


def work_through(caller):
    """Accept all that the queue hands over, and return the ids in their order."""
    done = []
    while claimed := claim(caller):
        assert claimed[0] not in done
        judge(caller, claimed[0])
        done += claimed
    return done


def ids(*recordings):
    return [str(recording.id) for recording in recordings]
