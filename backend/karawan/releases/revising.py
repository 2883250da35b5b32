"""Taking speakers out of published releases, which is the only change that a release ever sees."""

import uuid
from collections.abc import Collection, Sequence

from sqlalchemy import Select, delete, exists, select
from sqlalchemy.orm import Session

from karawan.core.database import now
from karawan.releases import freezing, summary
from karawan.releases.models import Exclusion, Release, ReleaseItem


def holding(speaker_ids: Collection[uuid.UUID]) -> Select[Release]:
    """Select the releases that hold any of these speakers, oldest first."""
    theirs = exists().where(ReleaseItem.release_id == Release.id, ReleaseItem.speaker_id.in_(speaker_ids))
    return select(Release).where(theirs).order_by(Release.published_at)


def remove(session: Session, speaker_ids: Collection[uuid.UUID]) -> Sequence[Release]:
    """Give each release that holds these speakers a new revision without them, and return those releases."""
    locked = holding(speaker_ids).with_for_update(key_share=True).execution_options(populate_existing=True)
    releases = session.scalars(locked).all()
    session.execute(delete(ReleaseItem).where(ReleaseItem.speaker_id.in_(speaker_ids)))
    session.execute(delete(Exclusion).where(Exclusion.speaker_id.in_(speaker_ids)))
    for release in releases:
        release.revision += 1
        release.revised_at = now()
        freezing.settle(session, release, summary.of(release).mended)
    return releases
