from sqlalchemy import update
from sqlalchemy.orm import Session

from karawan.core.database import take_turn
from karawan.core.jobs import Run
from karawan.prompts.models import Prompt
from karawan.tagging import runs, tagger
from karawan.tagging.models import TaggingRun
from karawan.tagging.protocol import Question
from karawan.tagging.settings import TaggingSettings

# Prompts are read afresh for each round, so one that a lead has just rejected is not sent.
_PROMPTS_PER_ROUND = 1000


def tag(run: Run, run_id: int) -> None:
    # Two countries may have one sentence, and runs side by side would both pay for it.
    with run.context.transaction() as turn:
        take_turn(turn, "tagging")
        _tag(run, run_id, TaggingSettings.load())


def _tag(run: Run, run_id: int, settings: TaggingSettings) -> None:
    context, model = run.context, settings.tagging_model
    this_run = update(TaggingRun).filter_by(id=run_id)
    with context.transaction() as session:
        countries = session.get_one(TaggingRun, run_id).countries
        total = runs.count_untagged(session, countries, model)
    done, last_id, within_cap = 0, 0, True

    def on_reply(session: Session, question: Question, tokens: int) -> None:
        nonlocal done
        session.execute(this_run.values(tokens_used=TaggingRun.tokens_used + tokens))
        done += len(question.texts)
        run.report(min(done, total), total)

    while within_cap:
        with context.transaction() as session:
            remaining = runs.untagged(countries, model).where(Prompt.id > last_id).order_by(Prompt.id)
            prompts = session.execute(remaining.limit(_PROMPTS_PER_ROUND)).all()
            if not prompts:
                return
            asked = tagger.questions(session, settings, [prompt.text for prompt in prompts])
            state = session.get_one(TaggingRun, run_id)
        last_id = prompts[-1].id
        done += len(prompts) - tagger.estimate(asked).texts
        try:
            within_cap = tagger.ask_all(
                context, settings, asked, state.token_cap - state.tokens_used, on_reply
            )
        finally:
            with context.transaction() as session:
                runs.apply(session, model, prompts)
                session.execute(this_run.values(reached_cap=not within_cap))
