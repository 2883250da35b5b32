"""Reading published figures, and ranking models by them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, joinedload

from karawan.evaluation.groups import SPOKEN, Group
from karawan.evaluation.models import Evaluation, OutsideSet, Recognizer, Score
from karawan.evaluation.targets import ReleaseSplit, Target
from karawan.releases.models import Release, Split, Subset
from karawan.scoring import figures
from karawan.scoring.figures import Figure

_HEADLINES = [*(Group(subset, "country") for subset in (*SPOKEN, Subset.NOISE)), Group()]
# Enough to find any entry's headline, and the pooled figure beside it.
_SUMMARY = Score.value == ""


@dataclass(frozen=True)
class Entry:
    """A finished evaluation, with its figures."""

    evaluation: Evaluation
    recognizer: Recognizer
    figures: Mapping[Group, Figure]

    @property
    def model(self) -> str:
        return self.evaluation.model

    @property
    def revision(self) -> int | None:
        """The revision of the release that was scored. A withdrawal raises the release's, and leaves this."""
        return self.evaluation.release_revision

    @property
    def headline_group(self) -> Group:
        """The mean over countries of dialectal speech, or else of accented. An outside set is pooled."""
        return next(group for group in _HEADLINES if group in self.figures)

    @property
    def headline(self) -> Figure:
        return self.figures[self.headline_group]

    @property
    def pooled(self) -> Figure:
        return self.figures[Group(self.headline_group.subset)]

    @property
    def wer(self) -> float:
        return self.headline.wer.value

    @property
    def cer(self) -> float:
        return self.headline.cer.value

    def as_dict(self) -> dict[str, Any]:
        evaluation, recognizer = self.evaluation, self.recognizer
        return {
            "model": self.model,
            **self.headline.as_dict(),
            "subset": self.headline_group.subset or None,
            "pooled": self.pooled.as_dict(),
            "failed_clips": evaluation.failed_clips,
            "looped_clips": evaluation.looped_clips,
            "uploaded": evaluation.uploaded,
            "release_revision": self.revision,
            "model_revision": recognizer.revision,
            "engine": recognizer.engine,
            "precision": recognizer.precision,
            "decoding": recognizer.decoding,
            "devices": evaluation.devices,
            "normalizer": evaluation.normalizer,
        }


@dataclass(frozen=True)
class Standing:
    """A model on several outside sets. It has a mean only if it ran on them all."""

    by_set: Mapping[str, Entry]
    mean: Figure | None

    @property
    def evaluation(self) -> Evaluation:
        return next(iter(self.by_set.values())).evaluation

    def as_dict(self) -> dict[str, Any]:
        return {
            "model": self.evaluation.model,
            **(self.mean.as_dict() if self.mean else {"wer": None, "cer": None}),
            "uploaded": self.evaluation.uploaded,
            "test_sets": {name: entry.as_dict() for name, entry in self.by_set.items()},
        }


def ranking(session: Session, release: Release) -> list[Entry]:
    """Rank the models that were evaluated on a release's test split, best first."""
    return entries(session, ReleaseSplit(release))


def entries(session: Session, target: Target) -> list[Entry]:
    return _entries(session, *(getattr(Evaluation, name) == value for name, value in target.key.items()))


def history(session: Session, split: Split) -> list[Entry]:
    """Return the headline of every model on every release."""
    return _entries(session, Evaluation.split == split, _SUMMARY)


def standings(session: Session, sets: Sequence[OutsideSet]) -> list[Standing]:
    """Rank models by their mean WER over `sets`. Those that lack a set come last."""
    names = {each.id: each.name for each in sets}
    models: dict[tuple[str, bool], dict[str, Entry]] = defaultdict(dict)
    for entry in _entries(session, Evaluation.set_id.in_(names), _SUMMARY):
        models[entry.model, entry.evaluation.uploaded][names[entry.evaluation.set_id or 0]] = entry
    found = [
        Standing(
            own, figures.mean([each.headline for each in own.values()]) if len(own) == len(names) else None
        )
        for own in models.values()
    ]
    return sorted(found, key=lambda each: each.mean.wer.value if each.mean else float("inf"))


def _entries(session: Session, *conditions: ColumnElement[bool]) -> list[Entry]:
    scores: dict[int, dict[Group, Figure]] = defaultdict(dict)
    place = (Score.evaluation_id, Score.subset, Score.field, Score.value)
    query = select(*place, Score.wer, Score.cer, Score.clips, Score.speakers).join(Evaluation)
    rows: Iterable[Any] = session.execute(query.where(*conditions))
    for evaluation_id, subset, field, value, *figure in rows:
        scores[evaluation_id][Group(subset, field, value)] = Figure(*figure)
    evaluations = select(Evaluation).where(Evaluation.id.in_(scores))
    found = [
        Entry(each, each.recognizer, scores[each.id])
        for each in session.scalars(
            evaluations.options(*map(joinedload, (Evaluation.recognizer, Evaluation.release)))
        )
        if each.recognizer
    ]
    return sorted(found, key=lambda entry: (entry.wer, entry.model))
