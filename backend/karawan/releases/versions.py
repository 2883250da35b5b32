"""Creating releases, and finding them by version."""

import re
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, func, select
from sqlalchemy.orm import Session

from karawan.accounts import audit, consent
from karawan.accounts.models import User
from karawan.audio import RATE
from karawan.core import jobs
from karawan.core.database import take_turn
from karawan.errors import N_, Conflict, Invalid, NotFound
from karawan.releases.models import Release, ReleaseItem, Split, Subset

_VERSION = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,39}")


def create(
    session: Session, by: User | None, version: str, *, models: Sequence[str] = (), evaluate: bool = True
) -> Release:
    """Queue a release's build and, after it, the evaluation of `models` or else of the baseline.

    A version whose build never finished is built afresh.
    """
    if not _VERSION.fullmatch(version):
        raise Invalid("A version is up to 40 Latin letters, digits, dots and hyphens, such as 1.0.")
    take_turn(session, "release versions")
    release = session.scalar(select(Release).filter_by(version=version)) or Release(version=version)
    if release.published_at:
        raise Conflict("Release %(version)s already exists.", version=version)
    release.licence = consent.current_form(session).licence
    session.add(release)
    session.flush()
    release.job = jobs.enqueue(
        session, "releases.build", release_id=release.id, models=list(models), evaluate=evaluate
    )
    audit.record(session, by, N_("Created a release"), version=version)
    return release


def listed(session: Session) -> Sequence[Release]:
    return session.scalars(select(Release).order_by(Release.id.desc())).all()


def get(session: Session, version: str) -> Release:
    release = session.scalar(select(Release).filter_by(version=version))
    if release is None:
        raise NotFound("There is no release %(version)s.", version=version)
    return release


def published(session: Session, version: str) -> Release:
    release = get(session, version)
    if release.published_at is None:
        raise Conflict("Release %(version)s has not been built.", version=version)
    return release


def composition(session: Session, release: Release) -> Sequence[Row[str, Subset, Split, int, int, Any]]:
    """Count the recordings, speakers and minutes of each country, subset and split."""
    group = (ReleaseItem.country, ReleaseItem.subset, ReleaseItem.split)
    return session.execute(
        select(
            *group,
            func.count().label("recordings"),
            func.count(ReleaseItem.speaker_id.distinct()).label("speakers"),
            (func.sum(ReleaseItem.sample_count) / (60.0 * RATE)).label("minutes"),
        )
        .where(ReleaseItem.release_id == release.id)
        .group_by(*group)
        .order_by(*group)
    ).all()
