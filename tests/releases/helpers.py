"""Steps that the tests of releases, publishing and privacy share."""

import json

from sqlalchemy import select

from karawan.accounts.models import Speaker
from karawan.core.models import Job
from karawan.privacy import merging, withdrawal
from karawan.publishing import exporting
from karawan.releases import summary, versions
from karawan.releases.models import ReleaseItem
from karawan.runtime.execution import execute
from karawan.verification import verdicts
from karawan.verification.models import Decision


def voice(make, *seconds, dialect="EG", variety=None, **profile):
    """Make a speaker with an accepted recording of each length."""
    speaker = make.speaker(dialect, **profile)
    for each in seconds or [0.3]:
        make.recording(speaker, accepted=True, seconds=each, variety=variety)
    return speaker


def judge(make, recording, *reasons):
    """Reject a recording for these reasons, or accept it for none."""
    lead = make.user("lead", recording.country_code)
    with make.context.transaction() as session:
        decision = Decision.REJECT if reasons else Decision.ACCEPT
        verdicts.give(session, session.merge(lead), recording.id, decision, reasons)
    return recording


def queue(context, version="1", **choices):
    with context.transaction() as session:
        return versions.create(session, None, version, **{"evaluate": False} | choices).job.id


def cut(context, version="1", **choices):
    """Build a release, and return its summary."""
    job_id = queue(context, version, **choices)
    execute(context, job_id)
    with context.transaction() as session:
        assert session.get_one(Job, job_id).error is None
    return summary_of(context, version)


def release(context, version="1"):
    with context.transaction() as session:
        return versions.get(session, version)


def summary_of(context, version="1"):
    return summary.of(release(context, version))


def items(context, version="1"):
    query = select(ReleaseItem).filter_by(release_id=release(context, version).id)
    with context.transaction() as session:
        return {item.recording_id: item for item in session.scalars(query)}


def splits(context, version="1"):
    return {item.speaker_id: item.split for item in items(context, version).values()}


def withdraw(context, speaker):
    with context.transaction() as session:
        removal = withdrawal.withdraw(session, None, session.get_one(Speaker, speaker.id))
    execute(context, removal.job_id)
    return removal


def merge(context, kept, gone):
    with context.transaction() as session:
        merging.merge(session, None, session.get_one(Speaker, kept.id), session.get_one(Speaker, gone.id))


def export(context, folder, format_name="karawan", version="1", **choices):
    exporting.export(context, version, folder, format_name, **choices)
    return folder


def lines(folder):
    return [json.loads(line) for line in (folder / "manifest.jsonl").read_bytes().splitlines()]


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
