from karawan.stats.options import StatsOptions
from karawan.web.guidance import guidance_for


def undone(session, user):
    return [step.path for step in guidance_for(session, user).first_steps if not step.done]


def test_a_lead_is_led_through_the_first_steps_of_their_own_country(make, session, client):
    lead, neighbour = make.user("lead"), make.user("lead", "JO")
    assert undone(session, lead) == ["/prompts", "/team/invitations", "/review"]
    make.prompt()
    speaker = make.speaker()
    make.recording(speaker)
    assert undone(session, lead) == ["/review"]
    assert [(chore.path, chore.count) for chore in guidance_for(session, lead).chores] == [("/review", 1)]
    assert "step by step" in client(lead).get("/").text

    make.recording(speaker, accepted=True)
    assert "step by step" not in client(lead).get("/").text
    assert len(undone(session, neighbour)) == 3
    assert undone(session, make.user("admin")) == ["/releases"]


def test_a_stranger_sees_the_public_page_only_once_it_is_on(context, client):
    assert client().get("/").url.path == "/sign-in"
    with context.transaction() as session:
        StatsOptions(public_page=True).save(session)
    assert client().get("/").url.path == "/about"
