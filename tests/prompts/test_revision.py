from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from karawan.prompts import queue
from karawan.prompts.models import Objection, Prompt
from karawan.prompts.reports import report


@pytest.fixture
def lead(client, make):
    return client(make.user("lead", "SA"))


def found(lead, **filters):
    assert lead.get("/prompts/queue", params=filters).status_code == 200
    return [each["id"] for each in lead.get("/api/prompts", params=filters).json()["prompts"]]


def test_a_few_reports_suspend_a_prompt_until_a_lead_decides(context, make, session, lead):
    prompt, people = make.prompt(dialect="SA"), [make.user() for _ in range(3)]

    def complain(user):
        with context.transaction() as own:
            report(own, user, prompt.id, Objection.MISTAKE)

    def status():
        return session.scalar(select(Prompt.status))

    for _ in range(3):
        complain(people[0])
    assert (status(), found(lead, view="reported")) == ("approved", [prompt.id])
    with ThreadPoolExecutor() as threads:
        list(threads.map(complain, people[1:]))
    assert status() == "suspended"
    assert "Has a mistake (3)" in lead.get("/prompts/queue?view=reported").text

    lead.post("/api/prompts/approve", json={"ids": [prompt.id]})
    for user in people:
        complain(user)
    assert (status(), found(lead, view="reported")) == ("approved", [])


def test_an_edit_is_cleaned_and_leaves_recordings_alone(make, lead, session):
    prompt = make.prompt("الجو حلو اليوك", dialect="SA")
    recording = make.recording(make.speaker("SA"), prompt=prompt)
    (edited,) = lead.post("/api/prompts/edit", json={"id": prompt.id, "text": "الجو حلووو اليوم @me"}).json()[
        "prompts"
    ]
    assert (edited["text"], edited["status"]) == ("الجو حلو اليوم", "approved")
    assert found(lead, view="approved", search="اليوم") == [prompt.id]
    assert session.get(type(recording), recording.id).shown_text == "الجو حلو اليوك"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("اتصل بي على 0501234567", "phone number"),
        ("نعم", "2 to 40"),
        ("وصل 30 طالبا", "out in words"),
        ("ذهب الولد الى المدرسه", "a prompt already"),
    ],
)
def test_an_unfit_edit_is_refused(make, lead, text, cause):
    make.prompt("ذهب الولد إلى المدرسة", variety="msa")
    prompt = make.prompt(dialect="SA", variety="msa", status="pending")
    assert cause in lead.post("/api/prompts/edit", json={"id": prompt.id, "text": text}).json()["detail"]
    assert found(lead) == [prompt.id]


def test_search_filters_and_bulk_actions(make, lead, monkeypatch):
    najdi = make.prompt("وين رحت أمس", "SA-najdi", status="pending", domain_code="social").id
    held = make.prompt("شريت phone جديد", "SA-hijazi", status="pending", hold_reason="latin").id
    formal = make.prompt("أَيْنَ ذَهَبْتَ أَمْسِ", "SA", "msa", "pending").id
    assert found(lead, search="امس", variety="", dialect="", domain="") == [najdi, formal]
    assert found(lead, search="%") == [najdi, held, formal]
    assert found(lead, view="held") == found(lead, dialect="SA-hijazi") == [held]
    assert found(lead, variety="msa") == [formal]
    assert found(lead, domain="social") == [najdi]
    monkeypatch.setattr(queue, "PROMPTS_PER_PAGE", 2)
    assert (found(lead), found(lead, after=held)) == ([najdi, held], [formal])

    lead.post("/api/prompts/share", json={"ids": [najdi], "dialect": "SA-hijazi"})
    assert found(lead, dialect="SA-hijazi") == [najdi, held]
    assert lead.post("/api/prompts/share", json={"ids": [najdi], "dialect": "YE"}).status_code == 422
    lead.post("/api/prompts/approve", json={"ids": [najdi, held, formal]})
    assert found(lead) == [held]
    lead.post("/api/prompts/reject", json={"ids": [held, formal], "reason": "political"})
    assert (found(lead, view="rejected"), found(lead, view="held")) == ([held, formal], [])
