"""What a lead decides about single prompts."""

from collections.abc import Collection, Sequence

from sqlalchemy import select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.accounts import audit
from karawan.accounts.models import User
from karawan.core.database import now
from karawan.errors import N_, Conflict, Invalid
from karawan.prompts import cleaning, ownership, pool
from karawan.prompts.cleaning import Fate
from karawan.prompts.models import Batch, Objection, Prompt, PromptDialect, PromptReport, PromptStatus
from karawan.taxonomy.models import Dialect, Variety


def approve(session: Session, by: User | None, ids: Collection[int]) -> Sequence[Prompt]:
    """Approve prompts, and return those that it approved.

    Among several, lines that are held or come from a chat are passed over: each needs a look of its own.
    """
    prompts = ownership.locked_prompts(session, by, ids)
    if len(prompts) > 1:
        chats = set(session.scalars(select(Batch.id).where(Batch.is_chat)))
        prompts = [each for each in prompts if not each.hold_reason and each.batch_id not in chats]
    return _decide(session, by, prompts, None)


def reject(session: Session, by: User | None, ids: Collection[int], reason: Objection) -> Sequence[Prompt]:
    return _decide(session, by, ownership.locked_prompts(session, by, ids), reason)


def edit(session: Session, by: User | None, prompt_id: int, text: str) -> Prompt:
    """Reword a prompt, clean the new words as an import would, and approve it."""
    (prompt,) = ownership.locked_prompts(session, by, [prompt_id])
    line = cleaning.clean(text, prompt.variety)
    if line.reason == "contact":
        raise Invalid("A prompt may not hold a phone number or an email address.")
    if line.fate is Fate.DROPPED:
        fewest, most = cleaning.WORDS[prompt.variety]
        raise Invalid("Write a sentence of %(fewest)s to %(most)s Arabic words.", fewest=fewest, most=most)
    if line.reason == "digits":
        raise Invalid("Write the number out in words, since people read digits in different ways.")
    dialect = session.get_one(Batch, prompt.batch_id).dialect
    twins = pool.load(
        session, dialect, prompt.variety, Prompt.duplicate_key == line.key, Prompt.id != prompt.id
    )
    if line.key != prompt.duplicate_key and any(twin.serves for twin in twins):
        raise Conflict("That sentence is a prompt already.")
    prompt.text, prompt.duplicate_key = line.text, line.key
    audit.record(session, by, N_("Edited a prompt"), prompt=prompt.id)
    return _decide(session, by, [prompt], None)[0]


def share(session: Session, by: User | None, ids: Collection[int], dialect: Dialect) -> Sequence[Prompt]:
    """Let prompts serve one more dialect of their country."""
    prompts = ownership.locked_prompts(session, by, ids)
    own = ownership.batches_of([dialect.country_code]).where(Batch.variety == Variety.DIALECT)
    if not {prompt.batch_id for prompt in prompts} <= set(session.scalars(own.with_only_columns(Batch.id))):
        raise Invalid("A dialect prompt can be shared only within its country. Import it for another one.")
    rows = [{"prompt_id": prompt.id, "dialect_code": dialect.code} for prompt in prompts]
    session.execute(insert(PromptDialect).values(rows).on_conflict_do_nothing())
    audit.record(session, by, N_("Shared prompts with a dialect"), prompts=len(rows), dialect=dialect.code)
    return prompts


def _decide(
    session: Session, by: User | None, prompts: Sequence[Prompt], rejection: Objection | None
) -> Sequence[Prompt]:
    for prompt in prompts:
        prompt.status = PromptStatus.REJECTED if rejection else PromptStatus.APPROVED
        prompt.rejection_reason, prompt.hold_reason = rejection, None
        if not rejection:
            prompt.approved_at = now()
    ids = [prompt.id for prompt in prompts]
    session.execute(update(PromptReport).where(PromptReport.prompt_id.in_(ids)).values(is_open=False))
    action = N_("Rejected prompts") if rejection else N_("Approved prompts")
    audit.record(session, by, action, prompts=", ".join(map(str, ids)))
    return prompts
