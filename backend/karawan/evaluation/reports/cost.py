"""What each model costs, and what its size buys."""

from collections.abc import Iterator

from sqlalchemy import select

from karawan.evaluation import catalogue
from karawan.evaluation.models import Efficiency
from karawan.evaluation.reports.grids import Report, with_margin
from karawan.evaluation.reports.view import View
from karawan.reporting.charts import Bars, Point, Scatter, Series
from karawan.reporting.tables import Cell, Table

_MEGABYTE = 1e6


def cost(view: View) -> Iterator[Report]:
    yield _size(view)
    yield _efficiency(view)


def _size(view: View) -> Report:
    _ = view.labels.gettext
    sized = [(entry.recognizer.parameters, entry) for entry in view.entries if entry.recognizer.parameters]
    sized.sort(key=lambda pair: pair[0])
    title, axis = _("Error against model size"), _("Parameters (millions)")
    points = [
        Point(
            size / 1e6, entry.wer, view.label(entry), catalogue.parse(entry.model).series or _("Other models")
        )
        for size, entry in sized
    ]
    header = ["model", "parameters", "wer", "wer_margin", "cer", "cer_margin", "clips", "speakers"]
    exact: list[list[Cell]] = [
        [entry.model, size, *entry.headline.as_dict().values()] for size, entry in sized
    ]
    printed: list[list[Cell]] = [
        [view.label(entry), size / 1e6, with_margin(figure.wer), with_margin(figure.cer), figure.speakers]
        for size, entry in sized
        for figure in [entry.headline]
    ]
    return Report(
        "size",
        Table(title, header, exact),
        Scatter(title, points, axis, _("WER (%%)"), log_x=True),
        printed=Table(title, [_("Model"), axis, "WER", "CER", _("Speakers")], printed),
    )


def _efficiency(view: View) -> Report:
    _ = view.labels.gettext
    entries = {entry.recognizer.id: entry for entry in view.entries}
    query = select(Efficiency).where(Efficiency.recognizer_id.in_(entries))
    costs = view.session.scalars(query.order_by(Efficiency.device, Efficiency.model_bytes)).all()
    names = [view.name(entries[each.recognizer_id]) for each in costs]
    factors = [_share(each.single_wall_s, each.single_audio_s) for each in costs]
    speeds = [_share(each.batched_audio_s, each.batched_wall_s) for each in costs]
    rows: list[list[Cell]] = [
        [
            *(entries[each.recognizer_id].model, each.device, factor, round(each.model_bytes / _MEGABYTE)),
            round(peak) if (peak := _share(each.single_peak_bytes / _MEGABYTE, each.single_clips)) else None,
            *(each.single_clips, speed),
        ]
        for each, factor, speed in zip(costs, factors, speeds, strict=True)
    ]
    title, axis = _("Efficiency"), _("Seconds of audio per second")
    header = ["model", "device", "real_time_factor", "model_mb", "inference_mb", "timed_clips", "throughput"]
    headings = [_("Model"), _("Device"), _("Real-time factor"), _("Model memory (MB)")]
    headings += [_("Inference memory (MB)"), _("Clips timed"), _("Throughput in batches")]
    series = [
        Series(_("One clip at a time"), [factor and 1 / factor for factor in factors]),
        Series(_("In batches"), speeds),
    ]
    note = _(
        "The real-time factor and memory follow the leaderboard's method: one clip at a time, after five "
        "to warm up. Throughput is seconds of audio per second."
    )
    printed = Table(
        title, headings, [[name, *row[1:]] for name, row in zip(names, rows, strict=True)], decimals=3
    )
    return Report("efficiency", Table(title, header, rows), Bars(title, names, series, axis), note, printed)


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None
