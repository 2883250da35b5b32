"""People's labels: the queue that asks for them, and how often they agree with the model."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from sqlalchemy import Row, any_, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.accounts.models import User
from karawan.core.database import now
from karawan.errors import Invalid
from karawan.prompts import ownership
from karawan.prompts.models import Prompt, PromptStatus
from karawan.prompts.queue import PROMPTS_PER_PAGE
from karawan.tagging.models import Answer, Tag
from karawan.taxonomy.models import Domain

# Where each band of confidence starts.
BANDS = (0.0, 0.5, 0.7, 0.8, 0.9)


@dataclass(frozen=True)
class Band:
    low: float
    high: float
    checked: int
    agreed: int

    @property
    def percent(self) -> float | None:
        return 100 * self.agreed / self.checked if self.checked else None


def domains(session: Session) -> Sequence[Domain]:
    return session.scalars(select(Domain).order_by(Domain.position)).all()


def queue(
    session: Session, by: User | None, *, doubtful: bool, after: int = 0
) -> Sequence[Row[Prompt, Tag, Answer]]:
    """Return a page of the prompts that tagging sent to a person, or else of all that have no domain."""
    query = select(Prompt, Tag, Answer).select_from(Prompt).outerjoin(Tag).outerjoin(Answer)
    query = query.where(
        Tag.review.is_not(None) & Tag.labels.is_(None) if doubtful else Prompt.domain_code.is_(None),
        ownership.owned_by(by),
        Prompt.status.in_([PromptStatus.PENDING, PromptStatus.APPROVED]),
        Prompt.id > after,
    )
    return session.execute(query.order_by(Prompt.id).limit(PROMPTS_PER_PAGE)).all()


def label(session: Session, by: User | None, ids: Collection[int], codes: Sequence[str]) -> Sequence[Prompt]:
    """Give prompts one domain, or two with the main one first."""
    known = [domain.code for domain in domains(session)]
    if not 1 <= len(codes) == len(set(codes) & set(known)) <= 2:
        raise Invalid("Choose one or two of these domains: %(codes)s.", codes=", ".join(known))
    values = {"labels": list(codes), "labelled_by": by and by.id, "labelled_at": now()}
    prompts = ownership.locked_prompts(session, by, ids)
    for prompt in prompts:
        prompt.domain_code = codes[0]
    rows = insert(Tag).values([values | {"prompt_id": id} for id in set(ids)])
    session.execute(rows.on_conflict_do_update(index_elements=[Tag.prompt_id], set_=values))
    return prompts


def agreement(session: Session, by: User | None) -> list[Band]:
    """Count, by the model's confidence, the labelled prompts whose main domain was among the model's."""
    query = (
        select(Answer.confidence, Tag.labels[1] == any_(Answer.domains))
        .select_from(Tag)
        .join(Answer)
        .join(Prompt)
        .where(Tag.labels.is_not(None), Answer.confidence.is_not(None))
        .where(ownership.owned_by(by))
    )
    return by_band([(confidence or 0, agreed) for confidence, agreed in session.execute(query)])


def by_band(outcomes: Iterable[tuple[float, bool]]) -> list[Band]:
    """Count (confidence, agreed) pairs."""
    counts = Counter((bisect_right(BANDS, confidence) - 1, agreed) for confidence, agreed in outcomes)
    return [
        Band(low, high, counts[n, True] + counts[n, False], counts[n, True])
        for n, (low, high) in enumerate(pairwise([*BANDS, 1.0]))
    ]
