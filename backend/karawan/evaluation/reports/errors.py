"""What one model gets wrong, after section 6.1 of the BULBUL paper."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from karawan.errors import NotFound
from karawan.evaluation.models import Confusion, Evaluation, WorstClip
from karawan.evaluation.reports.grids import Report
from karawan.evaluation.reports.view import View
from karawan.reporting.charts import Bars, Series
from karawan.reporting.tables import Cell, Table
from karawan.scoring import alignment
from karawan.scoring.counts import count

_NOTHING = "∅"
_CHARTED = 8


@dataclass(frozen=True)
class Example:
    sha256: str
    wer: float | None
    words: list[alignment.Pair]


@dataclass(frozen=True)
class Examples(Report):
    examples: tuple[Example, ...] = ()


def dialects(view: View) -> dict[str, str]:
    """Name the dialects in which the chosen model made errors."""
    codes = select(WorstClip.dialect).filter_by(evaluation_id=view.entry.evaluation.id).distinct()
    return view.values("dialect", filter(None, view.session.scalars(codes)))


def audio_key(session: Session, evaluation: Evaluation, sha256: str) -> str:
    """Find the audio of one of an evaluation's worst recordings."""
    query = select(WorstClip.audio_key).filter_by(evaluation_id=evaluation.id, audio_sha256=sha256)
    if key := session.scalar(query.limit(1)):
        return key
    raise NotFound("There is no such page.")


def errors(view: View) -> Iterator[Report]:
    _ = view.labels.gettext
    chosen = {"evaluation_id": view.entry.evaluation.id, "dialect": view.choices.dialect}
    confusions = view.session.scalars(select(Confusion).filter_by(**chosen).order_by(Confusion.rank)).all()
    for unit, title, note in [
        (
            "letter",
            _("Confused letters"),
            _("Within words that were nearly right. ∅ is a letter dropped or added."),
        ),
        ("word", _("Confused words"), ""),
    ]:
        found = [
            (each.said or _NOTHING, each.written or _NOTHING, each.times)
            for each in confusions
            if each.unit == unit
        ]
        # Arabic reads from the right in either language, and the arrow with it.
        pairs = [f"{said} ← {written}" for said, written, _times in found[:_CHARTED]]
        times = Series(_("Times"), [times for *_pair, times in found[:_CHARTED]])
        yield Report(
            f"{unit}s",
            Table(title, ["said", "written", "times"], found),
            Bars(title, pairs, [times], times.name, decimals=0),
            note,
            Table(title, [_("Said"), _("Written"), _("Times")], found),
        )

    worst = view.session.scalars(select(WorstClip).filter_by(**chosen).order_by(WorstClip.rank)).all()
    title = _("The worst recordings")
    examples = tuple(
        Example(
            each.audio_sha256, count(each.said, each.written).wer, alignment.aligned(each.said, each.written)
        )
        for each in worst
    )
    rows: list[list[Cell]] = [
        [each.audio_sha256, example.wer, each.said, each.written]
        for each, example in zip(worst, examples, strict=True)
    ]
    yield Examples(
        "worst",
        Table(title, ["sha256", "wer", "said", "written"], rows),
        note=_("What was said stands above, and what the model wrote below."),
        printed=Table(title, ["WER", _("Said"), _("Written")], [row[1:] for row in rows]),
        examples=examples,
    )
