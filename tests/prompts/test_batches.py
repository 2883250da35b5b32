import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from karawan.core.models import Job
from karawan.errors import Conflict
from karawan.prompts import batches, intake, revision
from karawan.prompts.models import Batch, Draft, DraftPage, Objection, Prompt, PromptDialect
from karawan.prompts.reading.files import read_text
from karawan.taxonomy import dialects
from karawan.taxonomy.models import Variety

A, B, HELD = "الجو حلو اليوم والشمس طالعة", "رحت السوق واشتريت خضار", "نزلت update جديد امبارح"
CHAT = f"[14/03/2025, 20:11:00] نادية: {A}\n[14/03/2025, 20:12:00] سليمان: {B} يا نادية"


@pytest.fixture
def add(context):
    def add_batch(*lines, dialect="EG", variety="dialect", **details):
        with context.transaction() as session:
            source, chosen = read_text("\n".join(lines)), dialects.get(session, dialect)
            return intake.commit(
                session, None, intake.screen(session, None, source, chosen, Variety(variety), **details)
            )

    return add_batch


def statuses(session):
    return dict(session.execute(select(Prompt.text, Prompt.status)).all())


def served(session):
    return sorted(map(tuple, session.execute(select(Prompt.text, PromptDialect.dialect_code).join(Prompt))))


def preview(lead, content, name="lines.txt", **form):
    return lead.post("/prompts", files={"file": (name, content.encode())}, data={"dialect": "EG"} | form)


def test_from_a_file_through_its_preview_to_approved_prompts(client, make, session):
    lead = client(make.user("lead"))
    page = preview(lead, f"{A} 😀\n{A}\n{HELD}\n=cmd <b>{B}\nhello there", licence="cc by 4.0")
    draft = page.url.path
    assert f"{A} 😀" in page.text
    assert "Emoji" in page.text
    assert "will leave out" not in page.text
    assert "will leave out" in preview(lead, A, licence="CC-BY-SA-4.0").text
    assert "Repeats an earlier line" in lead.get(draft, params={"fate": "dropped"}).text
    assert "&lt;b&gt;" in lead.get(draft, params={"fate": "held"}).text
    assert lead.get(f"{draft}/cleaned.txt").text == f"{A}\n"
    assert "'=cmd" in lead.get(f"{draft}/report.csv").text
    assert statuses(session) == {}

    assert "Prompts added: 3." in lead.post(f"{draft}/commit").text
    assert lead.post(f"{draft}/commit").status_code == 404
    batch = session.scalars(select(Batch)).one()
    assert (batch.source, batch.licence) == ("lines.txt", "CC-BY-4.0")
    assert set(statuses(session).values()) == {"pending"}

    lead.post(f"/prompts/batches/{batch.id}/approve")
    assert statuses(session) == {A: "approved", HELD: "pending", f"cmd {B}": "pending"}


def test_what_was_added_after_the_preview_is_not_added_again(client, make, session, add):
    lead = client(make.user("lead"))
    draft = lead.post("/prompts", data={"dialect": "EG", "text": f"{A}\r\n{B}"}).url.path
    add(f"{A} جدا")
    lead.post(f"{draft}/commit")
    assert statuses(session).keys() == {f"{A} جدا", B}


def test_imports_at_the_same_moment_add_a_sentence_once(add, session):
    with ThreadPoolExecutor(4) as threads:
        added = list(threads.map(lambda _: add(A, B), range(4)))
    assert len(list(filter(None, added))) == 1
    assert served(session) == [(A, "EG"), (B, "EG")]


def test_a_chat_needs_permission_leaves_no_log_and_is_approved_singly(client, make, session):
    lead = client(make.user("lead"))
    name = "WhatsApp Chat with نادية.txt"
    assert "owners have given their permission" in preview(lead, CHAT, name).text
    assert session.scalar(select(Draft.id)) is None

    page = preview(lead, CHAT, name, chat_permission="true")
    assert not re.search("نادية|سليمان", page.text)
    assert "نادية" not in lead.post(f"{page.url.path}/commit").text
    assert session.scalar(select(DraftPage.draft_id)) is None

    ids = session.scalars(select(Prompt.id).order_by(Prompt.id)).all()
    assert lead.post(f"/prompts/batches/{session.scalar(select(Batch.id))}/approve").status_code == 409
    assert lead.post("/api/prompts/approve", json={"ids": ids}).json() == {"prompts": []}
    lead.post("/api/prompts/approve", json={"ids": ids[:1]})
    assert statuses(session) == {A: "approved", B: "pending"}


def test_a_preview_that_is_left_goes_after_a_day(client, make, session, run_jobs):
    preview(client(make.user("lead")), CHAT, chat_permission="true")
    run_jobs()
    assert session.scalar(select(func.count()).select_from(Draft)) == 1
    session.execute(update(Job).values(due_at=Job.due_at - timedelta(days=1, minutes=1)))
    session.commit()
    run_jobs()
    assert session.scalar(select(DraftPage.draft_id)) is None


def test_sub_dialects_share_a_prompt_and_countries_each_have_their_own(add, session):
    first = add(A, B, dialect="SA-najdi")
    second = add(A, dialect="SA-hijazi")
    assert add(A, dialect="SA-najdi") is None
    add(A, dialect="YE")
    assert add(A, dialect="YE-taizzi") is None
    assert served(session) == [(A, "SA-hijazi"), (A, "SA-najdi"), (A, "YE"), (B, "SA-najdi")]
    assert session.scalar(select(func.count(Prompt.id))) == 3

    batches.undo(session, None, first.id)
    assert served(session) == [(A, "SA-hijazi"), (A, "YE")]
    batches.undo(session, None, second.id)
    assert served(session) == [(A, "YE")]


def test_a_chat_line_cannot_pass_to_a_batch_that_is_approved_whole(add, session):
    chat = add(f"{A} منى", dialect="SA-najdi", chat_permission=True)
    plain = add(A, dialect="SA-hijazi")
    batches.undo(session, None, chat.id)
    batches.approve(session, None, plain.id)
    assert statuses(session) == {A: "approved"}


def test_a_rejected_sentence_stays_out_unless_it_was_only_the_wrong_dialect(add, session):
    add(A, B, dialect="SA-najdi")
    first, second = session.scalars(select(Prompt.id).order_by(Prompt.id))
    revision.reject(session, None, [first], Objection.OFFENSIVE)
    revision.reject(session, None, [second], Objection.NOT_DIALECT)
    session.commit()
    assert add(A, B, dialect="SA-najdi") is None
    batch = add(A, B, dialect="SA-hijazi")
    assert session.scalars(select(Prompt.text).filter_by(batch_id=batch.id)).all() == [B]


def test_formal_prompts_have_one_pool_that_shows_no_other_countrys_text(add, client, make, session):
    add(f"{A} جدا", dialect="SA", variety="msa")
    page = preview(client(make.user("lead")), A, variety="classical")
    assert "Nearly the same as a prompt" in page.text
    assert "جدا" not in page.text
    assert served(session) == []


def test_undo_deletes_what_was_never_served_and_retires_the_rest(add, session):
    batch = add(A, HELD)
    batches.approve(session, None, batch.id)
    batches.undo(session, None, batch.id)
    session.commit()
    assert statuses(session) == {A: "retired"}
    assert batches.listed(session, None) == []
    assert add(A, HELD).size == 2


def test_a_recorded_batch_cannot_be_undone(make, session):
    prompt = make.prompt()
    make.recording(make.speaker(), prompt=prompt)
    with pytest.raises(Conflict, match="has been recorded"):
        batches.undo(session, None, prompt.batch_id)


@pytest.mark.parametrize("variety", ["dialect", "msa"])
def test_a_lead_neither_sees_nor_changes_another_countrys(add, client, make, session, variety):
    batch = add(A, dialect="SA", variety=variety, title="theirs")
    draft = preview(client(make.user("lead", "SA")), B, dialect="SA").url.path
    lead, id = client(make.user("lead", "EG")), session.scalar(select(Prompt.id))

    for path in ("/prompts", f"/prompts/queue?batch={batch.id}", "/prompts/labels", "/api/prompts"):
        assert not re.search(f"{A}|theirs|lines.txt", lead.get(path).text)
    assert preview(lead, B, dialect="SA").status_code == 403
    refused = [lead.get(draft + end) for end in ("", "/cleaned.txt", "/report.csv")]
    refused += [lead.post(f"{draft}/{action}") for action in ("commit", "discard")]
    refused += [lead.post(f"/prompts/batches/{batch.id}/{action}") for action in ("approve", "undo")]
    body = {"id": id, "ids": [id], "text": B, "reason": "political", "dialect": "EG", "domains": ["social"]}
    refused += [
        lead.post(f"/api/prompts/{act}", json=body) for act in ("approve", "reject", "edit", "share", "label")
    ]
    assert {answer.status_code for answer in refused} == {404}
    assert statuses(session) == {A: "pending"}


def test_the_commands(karawan, tmp_path, session):
    (tmp_path / "a.csv").write_text(f"id;tweet\n1;{A}!!\n2;{HELD}\n3;{A}", encoding="cp1256")
    assert "id, tweet" in karawan("prompts", "clean", "a.csv", ok=False).stderr
    cleaned = karawan(
        "prompts", "clean", "a.csv", "--column", "tweet", database_url="postgresql://@/?host=/none"
    )
    assert cleaned.stdout == f"{A}\n"
    assert "1 held" in cleaned.stderr

    importing = ["prompts", "import", "a.csv", "--dialect", "eg", "--column", "tweet"]
    assert karawan(*importing, "--dry-run").stdout == f"{A}\n"
    assert statuses(session) == {}
    assert karawan(*importing).stdout == "Added 2 prompts as batch 1.\n"
    assert karawan("prompts", "approve", 1).stdout == "Approved 1 prompts.\n"
    assert '"waiting":1' in karawan("prompts", "batches", "--json").stdout
