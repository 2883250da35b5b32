from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import delete, func, insert, select, update

from karawan.accounts.models import ConsentForm, Speaker
from karawan.prompts.models import Prompt, PromptDialect, PromptReport
from karawan.recordings import serving, supply
from karawan.recordings.models import PoolEntry, Recording
from karawan.taxonomy.models import Domain, Variety
from tests.support.factory import wav
from tests.support.studio import offers, upload


def offered(http, **query):
    return [offer["prompt_id"] for offer in offers(http, **query)]


def test_prompts_come_from_the_speakers_dialect_and_country(make, client, session):
    http = client(make.speaker("SA-najdi").user)
    own, country = make.prompt(dialect="SA-najdi"), make.prompt(dialect="SA")
    session.add(PromptDialect(prompt_id=own.id, dialect_code="SA"))
    session.commit()
    make.prompt(dialect="SA-hijazi"), make.prompt(dialect="EG"), make.prompt(dialect="SA", status="pending")
    msa, classical = make.prompt(variety="msa"), make.prompt(variety="classical")
    assert sorted(offered(http)) == [own.id, country.id]
    assert offered(http, variety="msa") == [msa.id]
    assert offered(http, variety="classical") == [classical.id]


def test_the_least_recorded_come_first_from_a_pool_of_any_size(make, http, monkeypatch):
    monkeypatch.setattr(serving, "_SHORTLIST", 3)
    prompts = [make.prompt() for _ in range(4)]
    for prompt, count in zip(prompts, [2, 3, 1, 0], strict=True):
        for _ in range(count):
            make.recording(make.speaker(), prompt=prompt, seconds=0.1)
    assert offered(http) == [prompts[3].id, prompts[2].id, prompts[0].id]


def test_rare_domains_get_their_turn(make, http, session):
    common, rare = session.scalars(select(Domain.code).limit(2))
    for _ in range(12):
        make.prompt(domain_code=common)
    lone = make.prompt(domain_code=rare)
    assert lone.id in offered(http, limit=2)


@given(st.lists(st.tuples(st.sampled_from(["food", "health", None]), st.integers(0, 2), st.booleans())))
def test_order_is_by_count_and_then_by_turns(rows):
    candidates = [serving.Candidate(number, "", *row) for number, row in enumerate(rows)]
    ordered = serving.in_order(candidates)
    assert sorted(ordered, key=lambda each: each.id) == candidates
    places, seen = [], Counter()
    for each in ordered:
        seen[each.is_last, each.recordings, each.domain_code] += 1
        places.append((each.is_last, each.recordings, seen[each.is_last, each.recordings, each.domain_code]))
    assert places == sorted(places)


def test_prompts_to_put_last_follow_even_the_more_recorded(make, speaker, session):
    avoided, other = make.prompt(), make.prompt()
    make.recording(make.speaker(), prompt=other)
    chosen = serving.next_prompts(session, speaker, Variety.DIALECT, 5, Prompt.id == avoided.id)
    assert [offer.prompt_id for offer in chosen] == [other.id, avoided.id]


def test_nothing_is_offered_twice_to_one_speaker(make, http, client):
    for _ in range(4):
        make.prompt()
    read, deleted, skipped, fresh = offers(http)
    upload(http, read, wav())
    recording_id = upload(http, deleted, wav(seed=1)).json()["id"]
    http.post(f"/recordings/{recording_id}/delete")
    http.post("/api/skips", json=skipped | {"reason": "hard"})
    assert offered(http) == [fresh["prompt_id"]]
    assert len(offered(client(make.speaker().user))) == 4


@pytest.mark.parametrize(("reason", "reports"), [("mistake", ["mistake"]), ("hard", [])])
def test_a_skip_that_blames_the_sentence_reports_it_once(http, offer, session, reason, reports):
    for _ in range(2):
        assert http.post("/api/skips", json=offer | {"reason": reason}).status_code == 204
    assert session.scalars(select(PromptReport.reason)).all() == reports


def test_only_a_sentence_that_was_shown_can_be_reported(make, http, offer, session):
    unseen = offer | {"prompt_id": make.prompt(dialect="SA").id, "reason": "offensive"}
    assert http.post("/api/skips", json=unseen).status_code == 422
    session.execute(update(Prompt).filter_by(id=offer["prompt_id"]).values(text="جملة صححت"))
    session.commit()
    assert http.post("/api/skips", json=offer | {"reason": "mistake"}).status_code == 204
    assert not session.scalars(select(PromptReport)).all()


@pytest.mark.parametrize(
    ("change", "state", "page"),
    [
        (update(Speaker).values(paused_at=func.now()), "paused", "/record"),
        (
            insert(ConsentForm).values(version=2, text_en="New", text_ar="جديد", licence="CC0-1.0"),
            "needs_consent",
            "/consent",
        ),
    ],
)
def test_a_pause_or_a_new_consent_form_stops_new_prompts(http, offer, session, change, state, page):
    session.execute(change)
    session.commit()
    deck = http.get("/api/prompts/next").json()
    assert (deck["state"], deck["prompts"]) == (state, [])
    assert http.get("/record").url.path == page


def test_the_pools_follow_every_change(make, speaker, session):
    def pools(change=None):
        if change is not None:
            session.execute(change)
            session.commit()
        return sorted(session.execute(select(PoolEntry.pool, PoolEntry.recordings)))

    prompt = make.prompt(status="pending")
    first, second, third = (make.recording(speaker, prompt=prompt, seconds=0.1) for _ in range(3))
    assert pools() == []
    assert pools(update(Prompt).values(status="approved")) == [("EG", 3)]
    assert pools(update(Recording).filter_by(id=first.id).values(status="rejected")) == [("EG", 2)]
    assert pools(update(Recording).filter_by(id=second.id).values(deleted_at=func.now())) == [("EG", 1)]
    assert pools(insert(PromptDialect).values(prompt_id=prompt.id, dialect_code="SD")) == [
        ("EG", 1),
        ("SD", 1),
    ]
    assert pools(delete(PromptDialect).filter_by(dialect_code="EG")) == [("SD", 1)]
    assert pools(delete(Recording).filter_by(id=third.id)) == [("SD", 0)]
    assert pools(update(Prompt).values(variety="msa")) == [("msa", 0)]
    assert pools(update(Prompt).values(status="suspended")) == []


def test_leads_are_warned_before_their_busiest_speaker_runs_out(make, session, monkeypatch):
    def warnings(countries=None):
        return [(each.dialect.code, each.left) for each in supply.running_low(session, countries)]

    monkeypatch.setattr(supply, "LOW", 3)
    make.speaker("SA-najdi")
    busy = make.speaker("SA-najdi")
    prompts = [make.prompt(dialect=code) for code in ("SA", "SA", "SA-najdi")]
    session.add(PromptDialect(prompt_id=prompts[2].id, dialect_code="SA"))
    session.commit()
    assert warnings() == []
    make.recording(busy, prompt=prompts[0])
    make.speaker("YE")
    assert warnings() == [("YE", 0), ("SA-najdi", 2)]
    assert warnings(["SA"]) == [("SA-najdi", 2)]
