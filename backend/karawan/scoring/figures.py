"""A figure is WER and CER together, with how much speech stands behind them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from karawan.scoring import estimates
from karawan.scoring.counts import Counts, total
from karawan.scoring.estimates import Estimate

FEW_SPEAKERS = 5
# Stands for every speaker of a test set that does not tell them apart.
UNKNOWN_SPEAKER = ""

BySpeaker = Mapping[str, Counts]


@dataclass(frozen=True)
class Figure:
    wer: Estimate
    cer: Estimate
    clips: int
    speakers: int | None

    @property
    def has_few_speakers(self) -> bool:
        return self.speakers is not None and self.speakers < FEW_SPEAKERS

    def as_dict(self) -> dict[str, float | None]:
        return {
            "wer": self.wer.value,
            "wer_margin": self.wer.margin,
            "cer": self.cer.value,
            "cer_margin": self.cer.margin,
            "clips": self.clips,
            "speakers": self.speakers,
        }


def by_speaker(counts: Iterable[tuple[str, Counts]]) -> dict[str, Counts]:
    each: dict[str, list[Counts]] = defaultdict(list)
    for speaker, counted in counts:
        each[speaker].append(counted)
    return {speaker: total(counted) for speaker, counted in each.items()}


def pooled(counts: BySpeaker) -> Figure | None:
    """Return all edits over all reference units, or None where every reference is empty."""
    return _contrast((1, counts))


def difference(first: BySpeaker, second: BySpeaker) -> Figure | None:
    """Return the pooled rates of `first` minus those of `second`, paired for speakers who are in both."""
    return _contrast((1, first), (-1, second))


def mean(figures: Sequence[Figure]) -> Figure:
    """Average over countries or test sets, giving each the same weight."""
    speakers = [figure.speakers or 0 for figure in figures]
    return Figure(
        estimates.mean([figure.wer for figure in figures]),
        estimates.mean([figure.cer for figure in figures]),
        sum(figure.clips for figure in figures),
        sum(speakers) if all(speakers) else None,
    )


def _contrast(*terms: tuple[int, BySpeaker]) -> Figure | None:
    totals = [total(counts.values()) for _sign, counts in terms]
    if not all(each.words for each in totals):
        return None
    words = [(sign, {s: (c.word_errors, c.words) for s, c in counts.items()}) for sign, counts in terms]
    letters = [
        (sign, {s: (c.character_errors, c.characters) for s, c in counts.items()}) for sign, counts in terms
    ]
    wer, cer = estimates.contrast(*words), estimates.contrast(*letters)
    # A difference is only as well founded as its smaller side.
    clips, speakers = min(each.clips for each in totals), min(len(counts) for _sign, counts in terms)
    if any(UNKNOWN_SPEAKER in counts for _sign, counts in terms):
        return Figure(Estimate(wer.value), Estimate(cer.value), clips, None)
    return Figure(wer, cer, clips, speakers)
