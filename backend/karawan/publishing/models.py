from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from karawan.core.database import Base, CreatedAt, Serial
from karawan.core.models import Job
from karawan.releases.models import Release


class Seal(Base):
    """The datasheet and credit of a revision as first exported. Every later export repeats them."""

    __tablename__ = "release_seal"

    release_id: Mapped[int] = mapped_column(ForeignKey("release.id", ondelete="CASCADE"), primary_key=True)
    revision: Mapped[int] = mapped_column(primary_key=True)
    datasheet: Mapped[str]
    credit: Mapped[dict[str, Any]]
    created_at: Mapped[CreatedAt]


class AccessStatus(StrEnum):
    WAITING = "waiting"
    APPROVED = "approved"
    REFUSED = "refused"


class AccessRequest(Base):
    """A researcher, who has no account: an approved one holds a secret link."""

    __tablename__ = "access_request"

    id: Mapped[Serial]
    name: Mapped[str]
    email: Mapped[str]
    affiliation: Mapped[str]
    purpose: Mapped[str]
    # The terms in the words that the researcher accepted.
    terms: Mapped[list[str]]
    status: Mapped[AccessStatus] = mapped_column(default=AccessStatus.WAITING, index=True)
    secret_hash: Mapped[str | None] = mapped_column(unique=True)
    created_at: Mapped[CreatedAt]


class Archive(Base):
    """One country of a release's present revision in one format, packed when first asked for."""

    __tablename__ = "release_archive"
    __table_args__ = (UniqueConstraint("release_id", "format", "country"),)

    id: Mapped[Serial]
    release_id: Mapped[int] = mapped_column(ForeignKey("release.id", ondelete="CASCADE"))
    revision: Mapped[int]
    format: Mapped[str]
    country: Mapped[str]
    job_id: Mapped[int | None] = mapped_column(ForeignKey("job.id", ondelete="SET NULL"))
    # Known once it is packed.
    sha256: Mapped[str | None]
    size_bytes: Mapped[int | None]

    release: Mapped[Release] = relationship()
    job: Mapped[Job | None] = relationship(lazy="joined")


class Download(Base):
    """A copy that left: a researcher's download or, with no request and no country, an export."""

    __tablename__ = "release_download"

    id: Mapped[Serial]
    request_id: Mapped[int | None] = mapped_column(ForeignKey("access_request.id"), index=True)
    release_id: Mapped[int] = mapped_column(ForeignKey("release.id", ondelete="CASCADE"), index=True)
    revision: Mapped[int]
    format: Mapped[str]
    country: Mapped[str | None]
    created_at: Mapped[CreatedAt]

    request: Mapped[AccessRequest | None] = relationship(lazy="joined")
    release: Mapped[Release] = relationship(lazy="joined", innerjoin=True)
