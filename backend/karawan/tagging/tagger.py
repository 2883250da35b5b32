"""Getting answers for many texts: from what is stored, and else from the model, within a cap."""

import hashlib
from collections import deque
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import asdict, dataclass

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.arabic import forms
from karawan.core.context import Context
from karawan.errors import Unavailable
from karawan.prompts.ownership import is_among
from karawan.tagging import labelling, service
from karawan.tagging.models import Answer, Review
from karawan.tagging.protocol import Question
from karawan.tagging.settings import TaggingSettings

# This many useless replies in a row point to the model, not the texts, so paying for more is waste.
_MAX_USELESS_REPLIES = 5


@dataclass(frozen=True)
class Estimate:
    texts: int
    requests: int
    tokens: int


def stored(session: Session, model: str, texts: Iterable[str]) -> dict[str, Answer]:
    """Return the answers that have been paid for, by text."""
    hashes = {text: _hash(text) for text in texts}
    query = select(Answer).where(Answer.model == model, is_among(Answer.text_sha256, hashes.values()))
    found = {each.text_sha256: each for each in session.scalars(query)}
    return {text: found[digest] for text, digest in hashes.items() if digest in found}


def questions(session: Session, settings: TaggingSettings, texts: Collection[str]) -> list[Question]:
    """Return the requests for the texts that have no answer yet."""
    answered = stored(session, settings.tagging_model, texts)
    unasked = list({_hash(text): forms.transcript(text) for text in texts if text not in answered}.values())
    definitions = {row.code: row.definition for row in labelling.domains(session)}
    size = settings.tagging_prompts_per_request
    return [Question(definitions, unasked[at : at + size]) for at in range(0, len(unasked), size)]


def estimate(asked: Collection[Question], scale: float = 1) -> Estimate:
    """`scale` is how many times as many texts there are as in these questions."""
    sums = sum(len(each.texts) for each in asked), len(asked), sum(each.likely_tokens() for each in asked)
    return Estimate(*(round(scale * each) for each in sums))


def ask_all(
    context: Context,
    settings: TaggingSettings,
    asked: Iterable[Question],
    tokens_left: int,
    on_reply: Callable[[Session, Question, int], None],
) -> bool:
    """Ask several questions at once, and store each reply as it comes. Return False if the cap stopped it.

    `on_reply` is told the tokens that a reply cost, in the transaction that stores it.
    """
    waiting, model = deque(asked), settings.tagging_model
    in_flight: dict[Future[service.Reply], Question] = {}
    failure: BaseException | None = None
    useless = 0

    def may_send() -> bool:
        if failure or not waiting or len(in_flight) == settings.tagging_requests_at_once:
            return False
        return sum(each.most_tokens() for each in [waiting[0], *in_flight.values()]) <= tokens_left

    with (
        service.connect(settings) as client,
        ThreadPoolExecutor(settings.tagging_requests_at_once) as threads,
    ):
        # After a failure nothing more is sent, but what is in flight is paid for, and so is stored.
        while in_flight or may_send():
            while may_send():
                question = waiting.popleft()
                in_flight[threads.submit(service.ask, client, model, question)] = question
            for future in wait(in_flight, return_when=FIRST_COMPLETED).done:
                question = in_flight.pop(future)
                if error := future.exception():
                    failure = failure or error
                    continue
                reply = future.result()
                tokens_left -= reply.tokens
                with context.transaction() as session:
                    _store(session, model, question, reply)
                    on_reply(session, question, reply.tokens)
                useless = useless + 1 if all(f.problem is Review.INVALID for f in reply.findings) else 0
                if useless == _MAX_USELESS_REPLIES:
                    failure = Unavailable("The model's replies keep failing the check. Try another model.")
    if failure:
        raise failure
    return not waiting


def _store(session: Session, model: str, question: Question, reply: service.Reply) -> None:
    rows = [
        asdict(finding) | {"text_sha256": _hash(text), "model": model}
        for text, finding in zip(question.texts, reply.findings, strict=True)
    ]
    session.execute(insert(Answer).values(rows).on_conflict_do_nothing())


def _hash(text: str) -> str:
    return hashlib.sha256(forms.duplicate_key(text).encode()).hexdigest()
