"""Tagging a campaign's prompts: which of them, what it would cost, and what the answers lead to."""

import random
from collections.abc import Collection, Sequence

from sqlalchemy import Row, Select, exists, func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.accounts import audit
from karawan.accounts.models import User
from karawan.core import jobs
from karawan.core.database import take_turn
from karawan.errors import N_, Conflict
from karawan.prompts import ownership
from karawan.prompts.models import Batch, Prompt, PromptStatus
from karawan.tagging import service, tagger
from karawan.tagging.models import Answer, Review, Tag, TaggingRun
from karawan.tagging.options import TaggingOptions
from karawan.tagging.settings import TaggingSettings

_ESTIMATE_SAMPLE = 500


def untagged(countries: Collection[str] | None, model: str) -> Select[int, str]:
    """Select the prompts that may go to the model. A chat's line or a held one must be approved first."""
    batches = ownership.batches_of(countries)
    may_wait = ownership.in_batches(batches.where(~Batch.is_chat)) & Prompt.hold_reason.is_(None)
    # Another model may manage what this one refused or garbled.
    failed_elsewhere = exists().where(
        Answer.id == Tag.answer_id, Answer.problem.is_not(None), Answer.model != model
    )
    return select(Prompt.id, Prompt.text).where(
        Prompt.domain_code.is_(None),
        ownership.in_batches(batches),
        (Prompt.status == PromptStatus.APPROVED) | ((Prompt.status == PromptStatus.PENDING) & may_wait),
        ~exists().where(Tag.prompt_id == Prompt.id, ~failed_elsewhere),
    )


def count_untagged(session: Session, countries: Collection[str] | None, model: str) -> int:
    return session.scalars(select(func.count()).select_from(untagged(countries, model).subquery())).one()


def estimate(session: Session, by: User | None, settings: TaggingSettings) -> tuple[int, tagger.Estimate]:
    """Return how many prompts a run would tag, and what it would cost, going by the first of them."""
    countries, model = ownership.scope(by), settings.tagging_model
    count = count_untagged(session, countries, model)
    sample = [row.text for row in session.execute(untagged(countries, model).limit(_ESTIMATE_SAMPLE))]
    return count, tagger.estimate(tagger.questions(session, settings, sample), count / max(len(sample), 1))


def latest(session: Session, by: User | None) -> TaggingRun | None:
    query = select(TaggingRun).order_by(TaggingRun.id.desc()).limit(1)
    if (countries := ownership.scope(by)) is not None:
        query = query.where(TaggingRun.countries.op("<@")(countries))
    return session.scalar(query)


def unfinished(session: Session, by: User | None) -> TaggingRun | None:
    run = latest(session, by)
    return run if run and run.job and run.job.is_open else None


def start(
    session: Session, by: User | None, settings: TaggingSettings, token_cap: int | None = None
) -> TaggingRun:
    service.require_on(settings)
    take_turn(session, "start tagging")
    if unfinished(session, by):
        raise Conflict("Tagging is running already.")
    run = TaggingRun(
        countries=ownership.scope(by), token_cap=token_cap or TaggingOptions.load(session).token_cap
    )
    session.add(run)
    session.flush()
    run.job = jobs.enqueue(session, "tagging.tag", run_id=run.id)
    session.flush()
    audit.record(session, by, N_("Started tagging"), token_cap=run.token_cap)
    return run


def apply(session: Session, model: str, prompts: Sequence[Row[int, str]]) -> None:
    """Tag those of `prompts` whose text has an answer, unless a person got there first."""
    options = TaggingOptions.load(session)
    answered = tagger.stored(session, model, [text for _id, text in prompts])
    # The lock orders this with a person's label, and leaves out a prompt that was undone meanwhile.
    still = select(Prompt.id).where(
        Prompt.id.in_([id for id, _text in prompts]), Prompt.domain_code.is_(None)
    )
    ids = set(session.scalars(still.order_by(Prompt.id).with_for_update(key_share=True)))
    answers = {id: answered[text] for id, text in prompts if id in ids and text in answered}
    tags = [
        {"prompt_id": id, "answer_id": each.id, "review": _review(each, options)}
        for id, each in answers.items()
    ]
    if not tags:
        return
    fresh = insert(Tag).values(tags)
    changes = {"answer_id": fresh.excluded.answer_id, "review": fresh.excluded.review}
    session.execute(fresh.on_conflict_do_update(index_elements=[Tag.prompt_id], set_=changes))
    is_confident = Tag.review.is_(None) | (Tag.review == Review.SAMPLE)
    session.execute(
        update(Prompt)
        .where(Prompt.id.in_(answers), Tag.prompt_id == Prompt.id, Answer.id == Tag.answer_id, is_confident)
        .values(domain_code=Answer.domains[1]),
        execution_options={"synchronize_session": False},
    )


def _review(answer: Answer, options: TaggingOptions) -> Review | None:
    if answer.confidence is None:
        return answer.problem
    if answer.confidence < options.threshold:
        return Review.UNSURE
    return Review.SAMPLE if 100 * random.random() < options.sample_percent else None
