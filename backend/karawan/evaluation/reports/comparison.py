"""A paired test between two models: both are scored on the same speakers, who are then left out in turn."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import select

from karawan.evaluation.groups import Group
from karawan.evaluation.leaderboard import Entry
from karawan.evaluation.models import SpeakerScore
from karawan.evaluation.publishing import with_means
from karawan.evaluation.reports.grids import Report, with_margin
from karawan.evaluation.reports.view import View
from karawan.reporting.charts import Bars, Series
from karawan.reporting.tables import Cell, Table
from karawan.scoring import figures
from karawan.scoring.counts import Counts
from karawan.scoring.estimates import CONFIDENCE, Estimate
from karawan.scoring.figures import Figure


def comparison(view: View) -> Iterator[Report]:
    _ = view.labels.gettext
    if view.other is None:
        yield Report("comparison", Table(_("Paired test"), [], []), note=_("A comparison needs two models."))
        return
    first, second = view.name(view.entry), view.name(view.other)
    found = differences(view, view.entry, view.other)
    names = {Group(view.subset): _("Pooled")}
    if view.is_release:
        names = {Group(view.subset, "country"): _("Mean over countries"), **names}
        names |= {group: column.name for group, column in view.columns(view.subset, "country").items()}
    rows = {name: found[group] for group, name in names.items() if group in found}

    def verdict(figure: Figure) -> str:
        if (p_value := figure.wer.p_value) is None:
            return _("No test without two speakers")
        if p_value >= 1 - CONFIDENCE:
            return _("No clear difference")
        return _("%(model)s is better", model=first if figure.wer.value < 0 else second)

    title = _("%(first)s minus %(second)s", first=first, second=second)
    header = ["group", "wer", "wer_margin", "cer", "cer_margin", "clips", "speakers", "wer_p", "cer_p"]
    exact: list[list[Cell]] = [
        [name, *figure.as_dict().values(), figure.wer.p_value, figure.cer.p_value]
        for name, figure in rows.items()
    ]
    printed: list[list[Cell]] = [
        [
            name,
            *(with_margin(figure.wer), _p(figure.wer), with_margin(figure.cer), _p(figure.cer)),
            _("%(count)s (few)", count=figure.speakers) if figure.has_few_speakers else figure.speakers,
            verdict(figure),
        ]
        for name, figure in rows.items()
    ]
    headings = [view.subset_name(view.subset), "WER", "p", "CER", "p", _("Speakers"), _("By WER")]
    wers = [figure.wer for figure in rows.values()]
    series = Series("WER", [wer.value for wer in wers], [wer.interval for wer in wers])
    chart = Bars(title, list(rows), [series], _("Difference in WER (points)"))
    note = _("Below zero, the first model makes fewer errors. Each row is a test of its own.")
    yield Report("comparison", Table(title, header, exact), chart, note, Table(title, headings, printed))


def differences(view: View, first: Entry, second: Entry) -> dict[Group, Figure]:
    """Return the first model's rates minus the second's, on the speakers that both still have."""
    own, other = _counts(view, first), _counts(view, second)
    places = defaultdict(list)
    for country, speaker in own.keys() & other.keys():
        for group in (Group(view.subset), Group(view.subset, "country", country)):
            places[group].append((country, speaker))
    return with_means(
        {
            group: figures.difference(
                *(figures.by_speaker((key[1], counts[key]) for key in keys) for counts in (own, other))
            )
            for group, keys in places.items()
        }
    )


def _counts(view: View, entry: Entry) -> dict[tuple[str, str], Counts]:
    sums = (getattr(SpeakerScore, name) for name in Counts._fields)
    query = select(SpeakerScore.country, SpeakerScore.speaker, *sums)
    rows = view.session.execute(query.filter_by(evaluation_id=entry.evaluation.id, subset=view.subset))
    return {(country, speaker): Counts(*counts) for country, speaker, *counts in rows}


def _p(estimate: Estimate) -> str | None:
    p_value = estimate.p_value
    return None if p_value is None else "<0.001" if p_value < 0.001 else f"{p_value:.3f}"
