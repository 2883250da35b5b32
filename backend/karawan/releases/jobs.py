from karawan.core import jobs
from karawan.core.models import Queue
from karawan.releases import building
from karawan.releases.models import Release


def build(run: jobs.Run, release_id: int, models: list[str], evaluate: bool) -> None:
    """Publish a release. Its evaluation is a job apart, whose failure leaves the release whole."""
    with run.context.transaction() as session:
        release = session.get_one(Release, release_id, with_for_update=True)
        if release.published_at is None:
            building.build(session, run.context.storage, release)
            if evaluate:
                jobs.enqueue(
                    session,
                    "evaluation.baselines",
                    Queue.GPU,
                    parent=run,
                    release_id=release_id,
                    models=models,
                )
