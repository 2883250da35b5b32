"""Asking for releases and previews, and finding them."""

import re
from collections.abc import Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from karawan.accounts import audit, consent
from karawan.accounts.models import User
from karawan.core import jobs
from karawan.core.database import take_turn
from karawan.errors import N_, Conflict, Invalid, NotFound
from karawan.releases.models import Preview, Release

MAX_TRAIN_SHARE = 0.98

_VERSION = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,39}")


def hold_still(session: Session) -> None:
    """Wait for any release that is being published, and keep others from it until this transaction ends.

    Whatever erases or merges speech does this first, so it falls wholly before a cut or wholly after.
    """
    take_turn(session, "releases")


def create(
    session: Session,
    by: User | None,
    version: str,
    *,
    models: Sequence[str] = (),
    evaluate: bool = True,
    train_share: float | None = None,
    other_voices: bool = False,
) -> Release:
    """Queue a release's build and, after it, the evaluation of `models` or else of the baseline.

    A version whose build never finished is taken up where it stopped.
    """
    if not _VERSION.fullmatch(version):
        raise Invalid("A version is up to 40 Latin letters, digits, dots and hyphens, such as 1.0.")
    take_turn(session, "release versions")
    release = session.scalar(select(Release).filter_by(version=version).with_for_update(key_share=True))
    release = release or Release(version=version)
    if release.published_at:
        raise Conflict("Release %(version)s already exists.", version=version)
    release.train_share, release.other_voices = chosen_train_share(session, train_share), other_voices
    release.licence = consent.current_form(session).licence
    session.add(release)
    session.flush()
    release.job = jobs.enqueue(
        session, "releases.build", release_id=release.id, models=list(models), evaluate=evaluate
    )
    session.execute(delete(Preview))
    audit.record(session, by, N_("Created a release"), version=version)
    return release


def discard(session: Session, by: User | None, release: Release) -> None:
    """Forget a version whose build failed."""
    session.refresh(release, with_for_update=True)
    if release.published_at or (release.job and release.job.is_open):
        raise Conflict("Only a release whose build failed can be discarded.")
    session.delete(release)
    audit.record(session, by, N_("Discarded a failed release"), version=release.version)


def chosen_train_share(session: Session, asked: float | None = None) -> float:
    """Return the share that was asked for, or else the last release's."""
    if asked is None:
        last = select(Release.train_share).where(Release.published_at.is_not(None))
        return session.scalar(last.order_by(Release.published_at.desc()).limit(1)) or 0
    if not 0 <= asked <= MAX_TRAIN_SHARE:
        raise Invalid("Train takes from 0 to %(limit)s percent.", limit=round(100 * MAX_TRAIN_SHARE))
    return asked


def request_preview(session: Session, train_share: float, other_voices: bool) -> None:
    train_share = chosen_train_share(session, train_share)
    session.execute(delete(Preview))
    job = jobs.enqueue(session, "releases.preview", train_share=train_share, other_voices=other_voices)
    session.add(Preview(job=job, train_share=train_share, other_voices=other_voices))


def latest_preview(session: Session) -> Preview | None:
    return session.scalar(select(Preview).order_by(Preview.id.desc()).limit(1))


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
