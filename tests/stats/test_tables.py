"""Each table, from recordings in the database to its rows."""

from datetime import UTC, datetime

import pytest
from sqlalchemy import update

from karawan.core.database import now
from karawan.recordings.models import Recording, Status
from karawan.stats import composition
from karawan.stats.sources import Frozen, Live
from karawan.verification import verdicts
from karawan.verification.models import Decision


def close_to(rows):
    return [pytest.approx(row) for row in rows]


def change(context, recording, **values):
    with context.transaction() as session:
        session.execute(update(Recording).filter_by(id=recording.id).values(values))


def test_sub_dialects_add_up_to_their_country_and_two_also_show_as_eastern(make, tables):
    qatifi = make.speaker("SA-qatifi")
    make.recording(qatifi, seconds=2, text="واحد اثنين ثلاثة أربعة")
    make.recording(qatifi, seconds=4, text="واحد ، اثنين !")
    make.recording(make.speaker("SA-hassawi"), seconds=3, text="واحد اثنين ثلاثة")
    make.recording(make.speaker("SA"), seconds=1, text="واحد")
    make.recording(make.speaker("EG"), seconds=5, text="واحد اثنين")
    make.recording(qatifi, seconds=6, text="واحد اثنين ثلاثة", variety="msa")
    found = tables()
    assert found["dialectal-speech"] == close_to(
        [
            ["Saudi Arabia", "", 3, 4, 10 / 3600, 1, 2.5, 4, 2.5, 1],
            ["Saudi Arabia", "Hassawi", 1, 1, 3 / 3600, 3, 3, 3, 3, 1],
            ["Saudi Arabia", "Qatifi", 1, 2, 6 / 3600, 2, 3, 4, 3, 1],
            ["Saudi Arabia", "Not given", 1, 1, 1 / 3600, 1, 1, 1, 1, 1],
            ["Saudi Arabia", "Eastern (Hassawi + Qatifi)", 2, 3, 9 / 3600, 2, 3, 4, 3, 1],
            ["Egypt", "", 1, 1, 5 / 3600, 5, 5, 5, 2, 0.4],
            ["All countries", "", 4, 5, 15 / 3600, 1, 3, 5, 2.4, 0.8],
        ]
    )
    assert found["accented-speech"][-1] == pytest.approx(
        ["All countries", "", 1, 1, 6 / 3600, 6, 6, 6, 3, 0.5]
    )
    assert found["countries"] == close_to(
        [["Saudi Arabia", 3, 5, 16 / 3600, 1600 / 21], ["Egypt", 1, 1, 5 / 3600, 500 / 21]]
    )


def test_what_the_live_corpus_and_its_accepted_part_count(context, make, tables):
    speaker = make.speaker()
    make.recording(speaker, accepted=True)
    make.recording(speaker)
    change(context, make.recording(speaker, accepted=True), deleted_at=now())
    change(context, make.recording(speaker), status=Status.BROKEN)
    change(context, make.recording(speaker), status=Status.PROCESSING, sample_count=0, duration_ms=0)
    everything, accepted = tables(), tables(Live(accepted_only=True))
    assert everything["countries"] == close_to([["Egypt", 1, 3, 2 / 3600, 100]])
    assert everything["dialectal-speech"][0][3:6] == pytest.approx([2, 2 / 3600, 1])
    assert accepted["countries"] == close_to([["Egypt", 1, 1, 1 / 3600, 100]])


def test_gender_and_age_count_speakers_and_hide_small_dialects(make, tables):
    for gender, age in [("female", "teens")] * 3 + [("male", "thirties"), (None, None)]:
        speaker = make.speaker("YE-sanaani", gender=gender, age_group=age)
        make.recording(speaker)
    make.recording(speaker)
    make.recording(make.speaker("YE-taizzi", gender="male", age_group="fifties"))
    make.speaker("EG", gender="male")
    found = tables()
    assert found["gender"] == [["Yemen", 6, 3, 1, 0, 2], ["All countries", 6, 3, 1, 0, 2]]
    assert found["age"][0] == ["Yemen", 6, 3, 0, 1, 0, 0, 0, 2]


def test_domains_count_each_sentence_once(make, tables):
    egypt, syria = make.speaker("EG"), make.speaker("SY")
    social, health = make.prompt(domain_code="social"), make.prompt(domain_code="health")
    formal = make.prompt(variety="msa", domain_code="social")
    for speaker, prompt in [
        (egypt, social),
        (egypt, social),
        (egypt, health),
        (egypt, formal),
        (syria, formal),
    ]:
        make.recording(speaker, prompt=prompt)
    make.recording(syria)
    make.recording(egypt, text=health.text)
    found = tables()
    assert found["domains"] == [["Social", 2, 50], ["Health", 1, 25], ["No domain yet", 1, 25]]
    coverage = {row[0]: row[1:] for row in found["domain-coverage"]}
    assert (coverage["Social"], coverage["Health"], coverage["Crime"]) == ([1, 2, 2], [0, 1, 1], [0, 0, 0])


def test_words_are_counted_over_distinct_normalised_sentences(make, tables):
    sanaa, taiz = make.speaker("YE-sanaani"), make.speaker("YE-taizzi")
    for text in ["أنا أشتي ماء", "انا اشتي ماء.", "أنا أشتي خبز"]:
        make.recording(sanaa, text=text)
    for text in ["أنا أبى ماء", "أنا أبى شاي"]:
        make.recording(taiz, text=text)
    make.recording(taiz, text="أريد ماء", variety="msa")
    make.recording(make.speaker("EG"), text="عايز عيش")
    found = tables()
    # Yemen: انا 4, اشتي 2, ابى 2, ماء 2, خبز 1, شاي 1.
    assert found["lexical-diversity"] == [
        ["Yemen", 4, 12, 6, 0.5, 2 / 6, None],
        ["Egypt", 1, 2, 2, 1, 1, None],
        ["Standard Arabic", 1, 2, 2, 1, 1, None],
    ]
    assert found["distinctive-words"] == [
        ["Yemen", "Sana'ani", "اشتي", 4, 2],
        ["Yemen", "Ta'izzi", "ابى", 4, 2],
    ]
    assert found["shared-words"] == [["Yemen", "Sana'ani + Ta'izzi", "انا", 2, 100 * 2 / 6]]
    assert found["lexical-similarity"] == close_to([["Yemen", 1, 0], ["Egypt", 0, 1]])


def test_progress_adds_up_day_by_day(context, make, tables):
    egypt, syria = make.speaker("EG"), make.speaker("SY")
    for speaker, day, seconds in [(egypt, 1, 1.8), (egypt, 3, 3.6), (syria, 3, 3.6)]:
        change(
            context,
            make.recording(speaker, seconds=seconds),
            created_at=datetime(2026, 5, day, 23, tzinfo=UTC),
        )
    assert tables()["progress"] == close_to(
        [
            ["2026-05-01", 0.0005, 0, 0.0005],
            ["2026-05-02", 0.0005, 0, 0.0005],
            ["2026-05-03", 0.0025, 0.001, 0.0015],
        ]
    )


def test_rejections_are_counted_by_country_and_reason(context, make, tables):
    speaker, lead = make.speaker(), make.user("lead")
    for reasons in (["silence"], ["silence", "unclear.echo"]):
        recording = make.recording(speaker)
        with context.transaction() as session:
            verdicts.give(session, session.merge(lead), recording.id, Decision.REJECT, reasons)
    for each in (speaker, speaker, speaker, make.speaker("SY")):
        make.recording(each, accepted=True)
    make.recording(speaker)
    found = tables()
    assert found["rejection-rates"] == [["Syria", 1, 0, 0], ["Egypt", 3, 2, 40]]
    assert [row for row in found["rejection-reasons"] if row[1]] == [["Echo", 1], ["Long silence", 2]]


def test_a_release_is_described_as_it_was_frozen(context, make, publish, session, tables):
    speaker = make.speaker(gender="female", age_group="teens")
    first = make.recording(speaker, accepted=True, seconds=1.8)
    one = publish("1.0")
    make.recording(speaker, accepted=True, seconds=3.6)
    two = publish("2.0")
    change(context, first, transcript="غير ذلك", deleted_at=now())
    found = tables(Frozen(one.id))
    assert found["dialectal-speech"][0] == pytest.approx(
        ["Egypt", "", 1, 1, 0.0005, 1.8, 1.8, 1.8, 5, 5 / 1.8]
    )
    assert found["gender"][0] == ["Egypt", 1, 0, 0, 0, 1]
    assert found["progress"] == close_to([["1.0", 0.0005, 0.0005]])
    assert tables(Frozen(two.id))["progress"] == close_to([["1.0", 0.0005, 0.0005], ["2.0", 0.0015, 0.0015]])

    for_the_datasheet = composition.tables(session, one)
    assert list(for_the_datasheet) == ["dialectal-speech", "gender", "age", "domains"]
    assert all(list(map(list, table.rows)) == found[name] for name, table in for_the_datasheet.items())


def test_each_dialect_shows_its_sentence_of_median_length(make, tables):
    speaker = make.speaker("EG")
    for text in ["واحد", "واحد اثنين ثلاثة أربعة", "واحد اثنين"]:
        make.recording(speaker, text=text)
    make.recording(make.speaker("SA"), variety="msa")
    assert tables()["samples"] == [["Egypt", "واحد اثنين"]]
