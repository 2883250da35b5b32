"""Ranking the models that were evaluated on a release."""

from dataclasses import dataclass
from statistics import fmean

from sqlalchemy import select
from sqlalchemy.orm import Session

from karawan.evaluation.models import Evaluation
from karawan.releases.models import Release, Split, Subset


@dataclass(frozen=True)
class Entry:
    model: str
    wer: float
    cer: float
    subset: Subset
    clips: int


def ranking(session: Session, release: Release) -> list[Entry]:
    """Rank by the mean over countries on dialectal speech, or on accented speech where there is no other."""
    entries = []
    for evaluation in session.scalars(select(Evaluation).filter_by(release_id=release.id, split=Split.TEST)):
        for subset in (Subset.DIALECTAL, Subset.ACCENTED):
            if scores := [score for score in evaluation.scores if score.subset is subset and score.words]:
                wer = fmean(100 * score.word_errors / score.words for score in scores)
                cer = fmean(100 * score.character_errors / score.characters for score in scores)
                entries.append(
                    Entry(evaluation.model, wer, cer, subset, sum(score.clips for score in scores))
                )
                break
    return sorted(entries, key=lambda entry: entry.wer)
