from sqlalchemy import select

from karawan.releases.models import Release
from tests.support.cluster import service, start_redis


def test_a_job_runs_through_a_real_worker_and_redis(karawan, make, session, tmp_path, request):
    redis, url = start_redis(tmp_path)
    request.addfinalizer(redis.kill)
    worker = service(
        "default-worker", make.context.settings.data_dir, karawan.env | {"KARAWAN_REDIS_URL": url}
    )
    request.addfinalizer(worker.start().kill)
    make.recording(make.speaker(), accepted=True)

    # With Redis set, the command only waits. Were the worker not to do the job, it would time out.
    karawan("release", "create", "1.0", "--no-evaluation", redis_url=url)

    assert session.scalar(select(Release.published_at))
