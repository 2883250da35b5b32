import uuid
from datetime import datetime
from enum import StrEnum
from typing import Any, Literal

from sqlalchemy import ForeignKey, Index, func, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from karawan.core.database import Base, CreatedAt, Serial, now
from karawan.errors import Forbidden
from karawan.taxonomy.models import Dialect


class Role(StrEnum):
    """In rising order: each role may do all that those before it may."""

    VOLUNTEER = "volunteer"
    REVIEWER = "reviewer"
    LEAD = "lead"
    ADMIN = "admin"


class Gender(StrEnum):
    FEMALE = "female"
    MALE = "male"
    OTHER = "other"


class AgeGroup(StrEnum):
    TEENS = "teens"
    TWENTIES = "twenties"
    THIRTIES = "thirties"
    FORTIES = "forties"
    FIFTIES = "fifties"
    SIXTY_PLUS = "sixty_plus"


class User(Base):
    __tablename__ = "account"
    __table_args__ = (Index("account_name_key", text("lower(name)"), unique=True),)

    id: Mapped[Serial]
    name: Mapped[str]
    role: Mapped[Role]
    countries: Mapped[list[str]] = mapped_column(default=list)
    password_hash: Mapped[str | None]
    created_at: Mapped[CreatedAt]
    signed_in_at: Mapped[datetime | None]
    disabled_at: Mapped[datetime | None]
    # When a lead last made a link into this account, and so could have used it.
    recovered_at: Mapped[datetime | None]

    speaker: Mapped["Speaker | None"] = relationship(back_populates="user")

    def is_at_least(self, role: Role | str) -> bool:
        order = list(Role)
        return order.index(self.role) >= order.index(Role(role))

    @property
    def scope(self) -> list[str] | None:
        """The countries in which this user reviews or leads, or None for all of them."""
        if self.role is Role.ADMIN:
            return None
        return [] if self.role is Role.VOLUNTEER else self.countries

    def acts_in(self, country_code: str) -> bool:
        return self.scope is None or country_code in self.scope

    def require_country(self, country_code: str) -> None:
        if not self.acts_in(country_code):
            raise Forbidden("This belongs to another country's team.")


class Speaker(Base):
    """A voice. Its random id is all that recordings, files and releases know of a person."""

    __tablename__ = "speaker"
    __table_args__ = (Index("speaker_alias_idx", text("lower(alias)")),)

    id: Mapped[uuid.UUID] = mapped_column(primary_key=True, default=uuid.uuid4)
    user_id: Mapped[int | None] = mapped_column(ForeignKey("account.id", ondelete="SET NULL"), unique=True)
    # For a speaker of an imported corpus: a hash of the name that the corpus gave them.
    source_hash: Mapped[str | None] = mapped_column(unique=True)
    alias: Mapped[str]
    dialect_code: Mapped[str] = mapped_column(ForeignKey("dialect.code"), index=True)
    gender: Mapped[Gender | None]
    age_group: Mapped[AgeGroup | None]
    paused_at: Mapped[datetime | None]
    created_at: Mapped[CreatedAt]

    user: Mapped[User | None] = relationship(back_populates="speaker")
    dialect: Mapped[Dialect] = relationship(lazy="joined", innerjoin=True)


class FormerSpeaker(Base):
    """An id that was merged into another. Earlier releases, and the paths of its files, still bear it."""

    __tablename__ = "former_speaker"

    id: Mapped[uuid.UUID] = mapped_column(primary_key=True)
    speaker_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("speaker.id", ondelete="CASCADE"), index=True)
    # By this, a later import of their corpus finds the speaker who stayed.
    source_hash: Mapped[str | None] = mapped_column(unique=True)


class Tombstone(Base):
    """A hash left by a withdrawal, which keeps an import from bringing that speaker or audio back."""

    __tablename__ = "tombstone"

    hash: Mapped[str] = mapped_column(primary_key=True)


class ConsentForm(Base):
    """One version of the consent form. A new wording is a new row."""

    __tablename__ = "consent_form"

    version: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    text_en: Mapped[str]
    text_ar: Mapped[str]
    licence: Mapped[str]
    created_at: Mapped[CreatedAt]

    def paragraphs(self, language: str) -> list[str]:
        return (self.text_ar if language == "ar" else self.text_en).strip().split("\n\n")


class Consent(Base):
    """Agreement to one form. The opt-ins are the speaker's present wish, the same on all their rows."""

    __tablename__ = "consent"

    id: Mapped[Serial]
    speaker_id: Mapped[uuid.UUID] = mapped_column(ForeignKey("speaker.id", ondelete="CASCADE"), index=True)
    form_version: Mapped[int] = mapped_column(ForeignKey("consent_form.version"))
    is_minor: Mapped[bool] = mapped_column(default=False)
    allows_synthesis: Mapped[bool] = mapped_column(default=False)
    allows_public_samples: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[CreatedAt]

    form: Mapped[ConsentForm] = relationship()


class TokenKind(StrEnum):
    SESSION = "session"
    API = "api"
    # A one-time link made for someone by a lead, an admin or the command line.
    LINK = "link"
    # A one-time link that someone makes to sign in on another device of their own.
    DEVICE = "device"
    # Left in a shared browser for someone who has no password, while another person uses it.
    KEPT = "kept"
    # Lets a join form whose answer was lost be sent again.
    JOINING = "joining"


class Token(Base):
    __tablename__ = "token"

    hash: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[TokenKind]
    user_id: Mapped[int] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"), index=True)
    label: Mapped[str] = mapped_column(default="")
    created_at: Mapped[CreatedAt]
    used_at: Mapped[datetime] = mapped_column(server_default=func.now())
    expires_at: Mapped[datetime]


class Invitation(Base):
    __tablename__ = "invitation"

    id: Mapped[Serial]
    hash: Mapped[str] = mapped_column(unique=True)
    dialect_code: Mapped[str] = mapped_column(ForeignKey("dialect.code"))
    label: Mapped[str] = mapped_column(default="")
    max_uses: Mapped[int]
    uses: Mapped[int] = mapped_column(default=0)
    created_by: Mapped[int | None] = mapped_column(ForeignKey("account.id", ondelete="SET NULL"))
    created_at: Mapped[CreatedAt]
    expires_at: Mapped[datetime]
    revoked_at: Mapped[datetime | None]

    dialect: Mapped[Dialect] = relationship(lazy="joined", innerjoin=True)

    @property
    def state(self) -> Literal["open", "full", "expired", "revoked"]:
        if self.revoked_at:
            return "revoked"
        if self.uses >= self.max_uses:
            return "full"
        return "open" if self.expires_at > now() else "expired"


class AuditEntry(Base):
    __tablename__ = "audit_entry"

    id: Mapped[Serial]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("account.id", ondelete="SET NULL"), index=True)
    action: Mapped[str]
    details: Mapped[dict[str, Any]]
    created_at: Mapped[CreatedAt]

    user: Mapped[User | None] = relationship()
