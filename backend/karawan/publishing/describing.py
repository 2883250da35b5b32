"""A release's summary in tables and sentences, for the preview, the release's page and its datasheet.

Splits keep their English names in every language, as in the files.
"""

from collections.abc import Collection, Iterator

from karawan.releases.eligibility import EXCLUSIONS
from karawan.releases.labels import SUBSETS, Labels
from karawan.releases.models import Split, Subset
from karawan.releases.summary import Amount, Changes, Summary
from karawan.reporting.tables import Cell, Table

# A split with less than either of these is called thin.
THIN_SPEAKERS, THIN_MINUTES = 5, 10
# A country is called uneven where test is further than this from half, in percentage points.
UNEVEN_POINTS = 5


def splits(summary: Summary, labels: Labels) -> list[Table]:
    """Return a table for each subset, with the recordings, minutes and speakers of each split."""
    _ = labels.gettext
    tables = []
    for subset, title in SUBSETS.items():
        cells = [cell for cell in summary.cells if cell.subset is subset]
        shown = [Split.TRAIN] * any(cell.split is Split.TRAIN for cell in cells) + [Split.DEV, Split.TEST]
        header = [_("Country")]
        for split in shown:
            header += [f"{measure} ({split})" for measure in (_("Recordings"), _("Minutes"), _("Speakers"))]
        rows = []
        for country, name in labels.named({cell.country for cell in cells}).items():
            row: list[Cell] = [name]
            for amount in (summary.amount(country, subset, split) for split in shown):
                row += [amount.recordings, amount.seconds / 60, amount.speakers]
            rows.append([*row, _test_percent(summary, country, subset)])
        if rows:
            tables.append(Table(_(title), [*header, _("Test's percent of dev and test")], rows))
    return tables


def exclusions(summary: Summary, labels: Labels) -> Table:
    _ = labels.gettext
    counts = summary.exclusions
    rows: list[list[Cell]] = [[_(text), counts[code]] for code, text in EXCLUSIONS.items() if code in counts]
    return Table(_("Recordings left out"), [_("Reason"), _("Recordings")], rows)


def comparison(summary: Summary, changes: Changes, labels: Labels) -> list[Table]:
    _ = labels.gettext
    counts: list[list[Cell]] = [
        [_("Recordings added"), changes.added],
        [_("Recordings removed"), changes.removed],
        [_("Transcripts corrected"), changes.reworded],
        [_("Recordings that changed split"), changes.moved],
        [_("New speakers"), changes.new_speakers],
    ]
    rows: list[list[Cell]] = []
    for country, name in labels.named({*summary.countries, *changes.countries}).items():
        old, new = changes.countries.get(country, Amount()), summary.countries.get(country, Amount())
        rows.append([name, old.speakers, new.speakers, old.seconds / 60, new.seconds / 60])
    header = [_("Country"), _("Speakers before"), _("Speakers now"), _("Minutes before"), _("Minutes now")]
    return [
        Table(_("What changed"), [_("What changed"), _("Count")], counts),
        Table(_("Changes by country"), header, rows),
    ]


def cautions(summary: Summary, labels: Labels) -> Iterator[str]:
    """Say what a reader should know before they trust the splits."""
    _ = labels.gettext
    for mended in summary.mended:
        yield _(
            "%(country)s: two speakers, in %(was)s and in %(now)s, proved to be one person, who is now "
            "wholly in %(now)s. Earlier releases have that voice in both splits.",
            country=labels.dialect(mended.country),
            was=mended.was,
            now=mended.now,
        )
    thin = []
    for country, place in labels.named(summary.countries).items():
        cells = [cell for cell in summary.cells if cell.country == country]
        subset = min((cell.subset for cell in cells), key=list(Subset).index)
        halves = {split: summary.amount(country, subset, split) for split in (Split.DEV, Split.TEST)}
        empty = [split for split, half in halves.items() if not half.recordings]
        if summary.train_share and not any(cell.split is Split.TRAIN for cell in cells):
            empty.append(Split.TRAIN)
        percent = _test_percent(summary, country, subset)
        if summary.countries[country].speakers == 1:
            yield _("%(country)s has one speaker, who is in %(split)s.", country=place, split=cells[0].split)
        else:
            for split in empty:
                yield _("%(country)s: the %(split)s split is empty.", country=place, split=split)
        if percent is not None and UNEVEN_POINTS < abs(percent - 50) < 50:
            yield _(
                "%(country)s: test has %(percent)s percent of dev and test together.",
                country=place,
                percent=round(percent, 1),
            )
        if any(half.speakers < THIN_SPEAKERS or half.seconds < 60 * THIN_MINUTES for half in halves.values()):
            thin.append(country)
    if thin:
        yield _(
            "Thin splits, with under %(speakers)s speakers or %(minutes)s minutes in dev or test, "
            "give rough scores: %(countries)s.",
            speakers=THIN_SPEAKERS,
            minutes=THIN_MINUTES,
            countries=listed(thin, labels),
        )
    if summary.total.overlapping:
        yield _(
            "Recordings whose sentence is in both dev and test: %(count)s. The manifest marks each one.",
            count=format(summary.total.overlapping, ","),
        )


def listed(codes: Collection[str], labels: Labels) -> str:
    return ("، " if labels.language == "ar" else ", ").join(labels.named(codes).values())


def _test_percent(summary: Summary, country: str, subset: Subset) -> float | None:
    dev, test = (summary.amount(country, subset, split).seconds for split in (Split.DEV, Split.TEST))
    return 100 * test / (dev + test) if dev + test else None
