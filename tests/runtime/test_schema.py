import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import delete, func, select, text, update

from karawan.accounts.models import Speaker
from karawan.core.database import Base, now
from karawan.errors import Conflict
from karawan.recordings.models import Recording, Status, Tally
from karawan.runtime.startup import open_campaign
from karawan.taxonomy import dialects
from karawan.taxonomy.models import Domain, Region


def test_the_migrations_build_what_the_models_describe(session):
    assert compare_metadata(MigrationContext.configure(session.connection()), Base.metadata) == []


def test_a_new_campaign_has_the_papers_taxonomy(session):
    codes = {dialect.code: dialect.is_country for dialect in dialects.listed(session)}
    assert " ".join(code for code in codes if codes[code]) == "AE DZ EG JO MA PS SA SD SY TN YE"
    assert " ".join(code for code in codes if not codes[code]) == (
        "SA-hassawi SA-hijazi SA-hijazi-badawi SA-najdi SA-qatifi SA-southern YE-sanaani YE-taizzi"
    )
    assert session.scalar(select(func.count(Region.code))) == 4
    assert session.scalar(select(func.count(Domain.code))) == 11


def test_a_campaign_from_a_newer_version_is_refused(context):
    with context.transaction() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Conflict, match="newer Karawan"), open_campaign(context.settings):
        pass


def test_the_tally_follows_every_change_to_recordings(make, session):
    def tallied():
        rows = session.execute(
            select(Tally.status, Tally.recordings, Tally.duration_ms).where(Tally.recordings != 0)
        )
        return {status: (count, duration_ms) for status, count, duration_ms in rows}

    speaker = make.speaker()
    first, second, _third = (make.recording(speaker, seconds=seconds) for seconds in (1, 2, 4))
    assert tallied() == {Status.PENDING: (3, 7000)}
    session.execute(update(Recording).filter_by(id=first.id).values(status=Status.ACCEPTED))
    session.execute(update(Recording).filter_by(id=second.id).values(deleted_at=now()))
    assert tallied() == {Status.ACCEPTED: (1, 1000), Status.PENDING: (1, 4000)}
    session.execute(delete(Recording).filter_by(id=first.id))
    assert tallied() == {Status.PENDING: (1, 4000)}
    session.execute(delete(Speaker))
    assert tallied() == {}
