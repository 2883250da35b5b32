from sqlalchemy import update

from karawan.core import jobs
from karawan.core.models import Queue
from karawan.releases import building, checking, versions
from karawan.releases.models import Preview, Release


def build(run: jobs.Run, release_id: int, models: list[str], evaluate: bool) -> None:
    """Publish a release. Its evaluation is a job apart, whose failure leaves the release whole."""
    with run.context.transaction() as session:
        release = session.get(Release, release_id)
    if release is None or release.published_at:
        return
    checking.check_ahead(run, release_id)
    with run.context.transaction() as session:
        versions.hold_still(session)
        release = session.get_one(Release, release_id, with_for_update=True)
        if release.published_at:
            return
        building.publish(session, run.context.storage, release)
        if evaluate:
            jobs.add(
                session, "evaluation.baselines", Queue.GPU, parent=run, release_id=release_id, models=models
            )


def preview(run: jobs.Run, train_share: float, other_voices: bool) -> None:
    with run.context.transaction() as session:
        summary = building.rehearse(session, train_share, other_voices).model_dump(mode="json")
        session.execute(update(Preview).where(Preview.job_id == run.job_id).values(summary=summary))
