"""Error rates, overall and by group."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from karawan.errors import N_
from karawan.evaluation import leaderboard
from karawan.evaluation.difficulty import FREQUENCY, LENGTH
from karawan.evaluation.groups import GAP, SPOKEN, Group
from karawan.evaluation.leaderboard import Entry, Standing
from karawan.evaluation.reports import grids, naming
from karawan.evaluation.reports.grids import Column, Grid, Report, Row
from karawan.evaluation.reports.view import View
from karawan.evaluation.targets import Outside, ReleaseSplit
from karawan.releases.labels import Labels
from karawan.reporting.charts import Lines, Series
from karawan.reporting.tables import Cell, Table

_BREAKDOWNS = {
    "region": N_("By region"),
    "dialect": N_("By sub-dialect"),
    "domain": N_("By domain"),
    "gender": N_("By gender"),
    "age_group": N_("By age group"),
}
_REVISION_SHOWN = 15


def ranking(view: View) -> Iterator[Report]:
    _ = view.labels.gettext
    columns = {group: column for subset in view.subsets for group, column in _totals(view, subset).items()}
    yield grids.report("ranking", _("Ranking"), view.grid(columns), view.labels)
    yield _provenance(view)


def countries(view: View) -> Iterator[Report]:
    """The BULBUL paper's Tables 4 and 5, and its Figure 5."""
    _ = view.labels.gettext
    notes = {GAP: _("How many points worse a model does on a country's dialect than on its Standard Arabic.")}
    for subset in (*SPOKEN, GAP):
        columns = {
            group: replace(column, heading=view.labels.region_of(group.value))
            for group, column in view.columns(subset, "country").items()
        }
        columns |= {group: replace(column, heading="") for group, column in _totals(view, subset).items()}
        title = view.subset_name(subset)
        yield grids.report(str(subset), title, view.grid(columns), view.labels, notes.get(subset, ""))


def groups(view: View) -> Iterator[Report]:
    _ = view.labels.gettext

    def by(name: str, subset: str, field: str, title: str, note: str = "") -> Report:
        return grids.report(name, title, view.grid(view.columns(subset, field)), view.labels, note)

    if isinstance(view.target, Outside):
        for field in view.target.outside_set.fields:
            yield by(f"by-{field}".replace("/", "-"), "", field, _("By %(field)s", field=field))
    else:
        hidden = _("Speakers who gave none, or whose group the release hides, are left out.")
        for field, title in _BREAKDOWNS.items():
            note = hidden if field in ("gender", "age_group") else ""
            yield by(f"by-{field}".replace("_", "-"), view.subset, field, _(title), note)
        yield by("by-noise", "", "condition", _("Clean and noisy speech"))
    yield by("length", view.subset, LENGTH, _("By length of recording"))
    note = _("Words by their uses in these recordings' distinct sentences. Inserted words are not counted.")
    yield by("word-frequency", view.subset, FREQUENCY, _("Rare and common words"), note)


def trend(view: View) -> Iterator[Report]:
    assert isinstance(view.target, ReleaseSplit)
    _ = view.labels.gettext
    entries = leaderboard.history(view.session, view.target.split)
    entries.sort(key=lambda entry: (entry.evaluation.release_id or 0, entry.revision or 0))
    names = naming.models(view.labels, (entry.evaluation for entry in entries))
    cells = {(names[entry.evaluation.id], _release_column(view, entry)): entry for entry in entries}
    columns = list(dict.fromkeys(column for _name, column in cells))
    latest = {name: entry.evaluation for (name, _column), entry in cells.items()}
    rows = [
        Row(each, name, [cells[name, c].headline if (name, c) in cells else None for c in columns])
        for name, each in sorted(latest.items())
    ]
    note = _("Each release's headline figure. New speakers change it too, though the model stays the same.")
    report = grids.report("trend", _("Across releases"), Grid(columns, rows), view.labels, note)
    series = [Series(row.name, [each.wer.value if each else None for each in row.figures]) for row in rows]
    steps = [column.name for column in columns]
    yield replace(report, chart=Lines(report.table.title, steps, series, _("Release"), _("WER (%%)")))


def _release_column(view: View, entry: Entry) -> Column:
    """Its heading names the headline's subset, which can differ from one release to the next."""
    assert entry.evaluation.release
    version = entry.evaluation.release.version
    name = naming.with_revision(view.labels, version, entry.evaluation)
    return Column(version, name, view.subset_name(entry.headline_group.subset), revision=entry.revision)


def across_sets(standings: Sequence[Standing], sets: Sequence[str], labels: Labels) -> Report:
    """The leaderboard paper's Table 1."""
    _ = labels.gettext
    names = naming.models(labels, (each.evaluation for each in standings))
    columns = [
        Column("mean", _("Mean over test sets"), is_total=True),
        *(Column(name, name) for name in sets),
    ]
    rows = [
        Row(
            each.evaluation,
            names[each.evaluation.id],
            [each.mean, *(each.by_set[name].headline if name in each.by_set else None for name in sets)],
        )
        for each in standings
    ]
    note = _("A model is ranked once it has run on every chosen set.")
    return grids.report("leaderboard", _("Leaderboard"), Grid(columns, rows), labels, note)


def _totals(view: View, subset: str) -> dict[Group, Column]:
    _ = view.labels.gettext
    heading = view.subset_name(subset) if subset else ""
    prefix = f"{subset}:" if subset else ""
    totals = {
        Group(subset, "country"): Column(f"{prefix}mean", _("Mean over countries"), heading, is_total=True),
        Group(subset): Column(f"{prefix}pooled", _("Pooled"), heading, is_total=True),
    }
    return {group: column for group, column in totals.items() if group in view.groups}


def _provenance(view: View) -> Report:
    _ = view.labels.gettext
    title = _("How each result was made")
    headings = {
        "model": _("Model"),
        "failed_clips": _("Failed recordings"),
        "looped_clips": _("Loops cut"),
        "release_revision": _("Release revision"),
        "model_revision": _("Model revision"),
        "engine": _("Engine"),
        "precision": _("Precision"),
        "devices": _("Device"),
        "normalizer": _("Normaliser"),
        "decoding": _("Decoding"),
    }
    if not view.is_release:
        del headings["release_revision"]
    exact: list[list[Cell]] = []
    printed: list[list[Cell]] = []
    for entry in view.entries:
        facts = entry.as_dict() | {"devices": ", ".join(entry.evaluation.devices)}
        decoding = entry.recognizer.decoding
        exact.append([(facts | {"decoding": json.dumps(decoding)})[name] for name in headings])
        facts |= {
            "model": view.full_name(entry.evaluation),
            "model_revision": facts["model_revision"][:_REVISION_SHOWN],
            "decoding": "; ".join(f"{name}: {value}" for name, value in decoding.items()),
        }
        printed.append([facts[name] for name in headings])
    note = _("A recording that failed counts as an empty hypothesis. A loop is cut back to its first copy.")
    table = Table(title, list(headings), exact)
    return Report("provenance", table, note=note, printed=Table(title, list(headings.values()), printed))
