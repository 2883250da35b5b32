from datetime import timedelta

import pytest
from sqlalchemy import delete, update

from karawan.accounts.models import Speaker
from karawan.core.database import now
from karawan.recordings import standings
from karawan.recordings.models import Recording


@pytest.fixture
def add(make, session):
    def add_recording(speaker, seconds, status="accepted", **columns):
        recording = make.recording(speaker, seconds=0.1)
        values = {"duration_ms": 1000 * seconds, "status": status} | columns
        session.execute(update(Recording).filter_by(id=recording.id).values(values))
        session.commit()

    return add_recording


def rows(board):
    return [(each.rank, each.key, each.accepted_ms // 1000, each.waiting_ms // 1000) for each in board]


@pytest.mark.parametrize("weekly", [True, False])
def test_only_accepted_speech_ranks(make, add, session, weekly):
    careful, hasty, saudi, imported = (make.speaker(code) for code in ("EG", "EG", "SA-najdi", "EG"))
    add(careful, 10), add(saudi, 30), add(imported, 999)
    add(hasty, 5), add(hasty, 500, "pending"), add(hasty, 500, "rejected"), add(hasty, 500, deleted_at=now())
    session.execute(update(Speaker).filter_by(id=imported.id).values(user_id=None))
    assert rows(standings.of_speakers(session, "EG", None, weekly)) == [
        (1, careful.id, 10, 0),
        (2, hasty.id, 5, 500),
    ]
    assert rows(standings.of_countries(session, weekly)) == [(1, "SA", 30, 0), (2, "EG", 15, 500)]


def test_the_week_forgets_older_speech(speaker, add, session):
    add(speaker, 10), add(speaker, 100, created_at=now() - timedelta(days=8))
    assert rows(standings.of_countries(session, weekly=True)) == [(1, "EG", 10, 0)]
    assert rows(standings.of_countries(session, weekly=False)) == [(1, "EG", 110, 0)]


def test_equals_share_a_rank(make, add, session):
    for seconds in (20, 20, 10):
        add(make.speaker(), seconds)
    assert [each.rank for each in standings.of_speakers(session, "EG", None, weekly=False)] == [1, 1, 3]


def test_figures_are_kept_for_a_while_and_aliases_never(make, speaker, add, session, monkeypatch):
    def board():
        found = standings.of_speakers(session, "EG", None, weekly=True)
        return [(each.alias, each.accepted_ms // 1000) for each in found]

    leaver = make.speaker()
    add(speaker, 20), add(leaver, 10)
    assert board() == [(speaker.alias, 20), (leaver.alias, 10)]
    add(speaker, 5)
    session.execute(update(Speaker).filter_by(id=speaker.id).values(alias="renamed"))
    session.execute(delete(Speaker).filter_by(id=leaver.id))
    assert board() == [("renamed", 20)]
    monkeypatch.setattr(standings, "FRESH_FOR_S", 0)
    assert board() == [("renamed", 25)]


def test_the_page_shows_the_best_and_the_reader_by_alias_alone(make, speaker, add, http, monkeypatch):
    monkeypatch.setattr(standings, "SHOWN", 1)
    best, second = make.speaker(), make.speaker()
    add(best, 30), add(second, 20), add(speaker, 10)
    page = http.get("/standings").text
    assert [each.alias in page for each in (best, second, speaker)] == [True, False, True]
    assert best.user.name not in page
    assert str(best.id) not in page


def test_someone_who_is_no_speaker_sees_the_standings_too(make, client):
    admin = client(make.user("admin"))
    assert "Nobody has recorded" in admin.get("/standings?period=all").text
    assert admin.get("/standings?country=XX").status_code == 404
