from karawan.accounts.models import User
from karawan.publishing import access
from karawan.stats.options import StatsOptions
from karawan.web.guidance import guidance_for
from tests.support.reviewing import judge


def guidance(session, user):
    return guidance_for(session, session.get(User, user.id))


def undone(session, user):
    return [step.path for step in guidance(session, user).first_steps if not step.done]


def test_a_lead_is_led_through_the_first_steps_of_their_own_country(make, session, client):
    lead, neighbour = make.user("lead"), make.user("lead", "JO")
    assert undone(session, lead) == ["/prompts", "/team/invitations", "/review"]
    make.prompt()
    speaker = make.speaker()
    make.recording(speaker)
    assert undone(session, lead) == ["/review"]
    assert [(chore.path, chore.count) for chore in guidance(session, lead).chores] == [("/review", 1)]
    assert "step by step" in client(lead).get("/").text

    make.recording(speaker, accepted=True)
    assert "step by step" not in client(lead).get("/").text
    assert len(undone(session, neighbour)) == 3
    assert undone(session, make.user("admin")) == ["/admin#credit", "/releases"]


def test_an_admin_who_keeps_the_consent_form_is_led_on(make, session):
    admin = make.user("admin")
    assert guidance(session, admin).next_step.path == "/admin/consent"
    make.user("lead")
    assert guidance(session, admin).next_step.path == "/prompts"


def test_researchers_wait_for_the_admin_and_rejected_takes_for_their_speaker(make, context, session, client):
    speaker = make.speaker()
    judge(client(make.user("lead")), make.recording(speaker, prompt=make.prompt()), "reject", "silence")
    with context.transaction() as asking:
        access.ask(asking, "R", "r@example.org", "U", "ASR", [])

    chores = guidance(session, make.user("admin")).chores
    assert [(chore.path, chore.count) for chore in chores] == [("/access-requests", 1)]
    assert 'href="/recordings?show=rejected"' in client(speaker.user).get("/").text
    assert "show=rejected" not in client(make.speaker().user).get("/").text


def test_a_stranger_sees_the_public_page_only_once_it_is_on(context, client):
    assert client().get("/").url.path == "/sign-in"
    with context.transaction() as session:
        StatsOptions(public_page=True).save(session)
    assert client().get("/").url.path == "/about"
