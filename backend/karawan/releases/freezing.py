"""Writing a release's rows. A build commits them, and a preview rolls them back."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Sequence

from sqlalchemy import ARRAY, Text, any_, func, literal, select, update
from sqlalchemy.orm import Session

from karawan.arabic import forms
from karawan.core.database import Base, copy_rows
from karawan.releases import anonymity, eligibility, summary
from karawan.releases.eligibility import Draft
from karawan.releases.models import Exclusion, Release, ReleaseItem, SpeakerSplit, Split, Subset


def freeze(session: Session, release: Release) -> dict[uuid.UUID, Split]:
    """Write the items, the exclusions and the summary, and return the split of each speaker."""
    selection = eligibility.select_for(session, release)
    earlier = {row.speaker_id: row for row in session.scalars(select(SpeakerSplit))}
    splits = _splits(selection.kept, earlier, release.train_share)
    for draft in selection.kept:
        text_key = forms.duplicate_key(draft["text"])
        draft |= {"split": splits[draft["speaker_id"]], "text_key": text_key, "text_overlap": False}
    held_out = {draft["text_key"] for draft in selection.kept if draft["split"] is not Split.TRAIN}
    items = []
    for draft in selection.kept:
        if draft["split"] is Split.TRAIN and draft["text_key"] in held_out:
            selection.leave_out(draft, "train_text")
        else:
            items.append(draft)
    _copy(session, ReleaseItem, release, items)
    _copy(session, Exclusion, release, selection.left_out)
    countries = {draft["speaker_id"]: draft["country"] for draft in selection.kept}
    mended = [
        summary.Mended(country=countries[row.speaker_id], was=row.mended_from, now=row.split)
        for row in earlier.values()
        if row.mended_from and row.speaker_id in countries
    ]
    settle(session, release, sorted(mended, key=str))
    return splits


def settle(session: Session, release: Release, mended: Sequence[summary.Mended]) -> None:
    """Work out all that depends on the items as a whole, which changes when a speaker leaves."""
    own = ReleaseItem.release_id == release.id
    change = update(ReleaseItem).where(own).execution_options(synchronize_session=False)

    voices = session.execute(select(ReleaseItem.dialect, ReleaseItem.speaker_id).where(own).distinct())
    hidden = anonymity.hidden_dialects((dialect, speaker) for dialect, speaker in voices)
    session.execute(change.where(ReleaseItem.dialect.in_(hidden)).values(gender=None, age_group=None))

    # Fetched, not joined: the planner has no statistics on rows this fresh, and would loop over them.
    in_two_splits = session.scalars(
        select(ReleaseItem.text_key)
        .where(own)
        .group_by(ReleaseItem.text_key)
        .having(func.min(ReleaseItem.split) != func.max(ReleaseItem.split))
    ).all()
    overlaps = ReleaseItem.text_key == any_(literal(in_two_splits, ARRAY(Text)))
    session.execute(change.where(ReleaseItem.text_overlap != overlaps).values(text_overlap=overlaps))

    release.summary = summary.measure(session, release, hidden, mended).model_dump(mode="json")


def _splits(
    drafts: Sequence[Draft], earlier: dict[uuid.UUID, SpeakerSplit], train_share: float
) -> dict[uuid.UUID, Split]:
    # Imported here, so that the server starts without the solver.
    from karawan.releases import splitting

    samples = Counter[tuple[uuid.UUID, Subset]]()
    for draft in drafts:
        samples[draft["speaker_id"], draft["subset"]] += draft["sample_count"]
    countries = defaultdict(list)
    for speaker, draft in {draft["speaker_id"]: draft for draft in drafts}.items():
        voice = splitting.Voice(
            speaker,
            draft["dialect"],
            draft["gender"],
            dialectal=samples[speaker, Subset.DIALECTAL],
            accented=samples[speaker, Subset.ACCENTED],
            split=earlier[speaker].split if speaker in earlier else None,
        )
        countries[draft["country"]].append(voice)
    splits: dict[uuid.UUID, Split] = {}
    for voices in countries.values():
        splits |= splitting.assign(voices, train_share)
    return splits


def _copy(session: Session, model: type[Base], release: Release, drafts: Sequence[Draft]) -> None:
    if drafts:
        copy_rows(
            session, model, ["release_id", *drafts[0]], ([release.id, *each.values()] for each in drafts)
        )
