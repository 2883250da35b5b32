"""What a corpus is made of: its speech, its speakers and its domains. The datasheet shows these too."""

from collections.abc import Iterator, Mapping

from sqlalchemy.orm import Session

from karawan.releases import anonymity
from karawan.releases.labels import SUBSETS, Labels
from karawan.releases.models import Release, Subset
from karawan.reporting.charts import Bars, Heatmap, Series
from karawan.reporting.exhibits import Exhibit
from karawan.reporting.tables import Cell, Table
from karawan.stats import sources, standing, summary
from karawan.stats.measures.clips import grouped
from karawan.stats.measures.speech import Speech, together
from karawan.stats.summary import UNKNOWN, Composition, Counts


def tables(session: Session, release: Release) -> dict[str, Table]:
    """Return a release's tables in English, by name and without those that have no rows. No cache is used."""
    source = sources.Frozen(release.id)
    return tables_of(summary.composition(source, sources.clips(session, source)), Labels.load(session))


def tables_of(made_of: Composition, labels: Labels) -> dict[str, Table]:
    exhibits = [*speech(made_of, labels), *speakers(made_of, labels), *domains(made_of, labels)]
    return {exhibit.name: exhibit.table for exhibit in exhibits if exhibit.table.rows}


def speech(made_of: Composition, labels: Labels) -> list[Exhibit]:
    """The paper's Tables 2 and 3."""
    subsets = [subset for subset in SUBSETS if subset is not Subset.NOISE or subset in made_of.speech]
    return [_speech(subset, made_of.speech.get(subset, {}), labels) for subset in subsets]


def _speech(subset: Subset, dialects: Mapping[str, Speech], labels: Labels) -> Exhibit:
    _ = labels.gettext
    title = _(SUBSETS[subset])
    header = [_("Country"), _("Sub-dialect"), _("Speakers"), _("Utterances"), _("Hours")]
    header += [_("Shortest (s)"), _("Mean (s)"), _("Longest (s)")]
    header += [_("Words per utterance"), _("Words per second")]
    parts = list(_parts(dialects, labels))
    countries = {country: whole.hours for country, sub_dialect, whole in parts if not sub_dialect}
    if dialects:
        parts.append((_("All countries"), "", together(dialects.values())))
    rows = [[country, sub_dialect, *_figures(part)] for country, sub_dialect, part in parts]
    chart = standing.hours_chart(title, countries, labels)
    note = _("A country's row includes its sub-dialects. Each rate is one total divided by another.")
    return Exhibit(f"{subset}-speech", Table(title, header, rows, decimals=2), chart, note)


def _parts(dialects: Mapping[str, Speech], labels: Labels) -> Iterator[tuple[str, str, Speech]]:
    """Yield each country, then the sub-dialects that add up to it, then any that are reported together."""
    _ = labels.gettext
    for country, codes in grouped(labels.named(dialects), labels.country_of).items():
        yield country, "", together([dialects[code] for code in codes])
        whole = labels.dialects[codes[0]].country_code
        yield from ((country, labels.dialect(code), dialects[code]) for code in codes if code != whole)
        if whole in codes and len(codes) > 1:
            yield country, _("Not given"), dialects[whole]
        for group, members in grouped(codes, lambda code: labels.dialects[code].group_code).items():
            if group:
                name = f"{labels.groups[group]} ({' + '.join(map(labels.dialect, members))})"
                yield country, name, together([dialects[code] for code in members])


def _figures(part: Speech) -> list[Cell]:
    amounts: list[Cell] = [part.speakers, part.utterances, part.hours]
    return [
        *amounts,
        part.shortest_s,
        part.mean_s,
        part.longest_s,
        part.words_per_utterance,
        part.words_per_second,
    ]


def speakers(made_of: Composition, labels: Labels) -> list[Exhibit]:
    """The paper's Figure 3, and the same for age."""
    _ = labels.gettext
    return [
        _shares("gender", _("Speakers by gender"), made_of.genders, labels.genders, labels),
        _shares("age", _("Speakers by age group"), made_of.ages, labels.ages, labels),
    ]


def _shares(name: str, title: str, counts: Counts, groups: Mapping[str, str], labels: Labels) -> Exhibit:
    _ = labels.gettext
    groups = {**groups, UNKNOWN: _("Not given or hidden")}
    table = {
        country: [counts[code].get(group, 0) for group in groups]
        for code, country in labels.named(counts).items()
    }
    if table:
        table[_("All countries")] = [sum(column) for column in zip(*table.values(), strict=True)]
    series = [
        Series(group, [100 * row[n] / sum(row) for row in table.values()], muted=code == UNKNOWN)
        for n, (code, group) in enumerate(groups.items())
    ]
    rows: list[list[Cell]] = [[country, sum(row), *row] for country, row in table.items()]
    return Exhibit(
        name,
        Table(title, [_("Country"), _("Speakers"), *groups.values()], rows),
        Bars(title, list(table), series, _("Percent of speakers"), stacked=True),
        _(
            "Age and gender are hidden in a dialect with fewer than %(few)s speakers.",
            few=anonymity.MIN_SPEAKERS,
        ),
    )


def domains(made_of: Composition, labels: Labels) -> list[Exhibit]:
    """The paper's Figures 4 and 7."""
    return [_distribution(made_of.domains, labels), _coverage(made_of.country_domains, labels)]


def _distribution(sentences: Mapping[str, int], labels: Labels) -> Exhibit:
    _ = labels.gettext
    title, total = _("Sentences by domain"), sum(sentences.values())
    names = {**labels.domains, UNKNOWN: _("No domain yet")}
    codes = sorted(sentences, key=lambda code: (code == UNKNOWN, -sentences[code], code))
    # A release keeps the code of a domain that an admin has since removed.
    categories = [names.get(code, code) for code in codes]
    percents = [100 * sentences[code] / total for code in codes]
    rows = list(zip(categories, (sentences[code] for code in codes), percents, strict=True))
    return Exhibit(
        "domains",
        Table(title, [_("Domain"), _("Sentences"), _("Percent")], rows),
        Bars(title, categories, [Series(title, percents)], _("Percent of sentences")),
        _("A sentence counts once, however many people read it."),
    )


def _coverage(sentences: Counts, labels: Labels) -> Exhibit:
    _ = labels.gettext
    title, countries = _("Domain coverage by country"), labels.named(sentences)
    present = sorted({code for found in sentences.values() for code in found} - {UNKNOWN})
    names = {code: code for code in present if code not in labels.domains}
    names = {**labels.domains, **names} if present else {}
    counts = {
        name: [sentences[country].get(code, 0) for country in countries] for code, name in names.items()
    }
    rows: list[list[Cell]] = [[name, *row, sum(map(bool, row))] for name, row in counts.items()]
    totals = [sum(sentences[country].values()) for country in countries]
    cells = [
        [100 * n / total or None for n, total in zip(row, totals, strict=True)] for row in counts.values()
    ]
    return Exhibit(
        "domain-coverage",
        Table(title, [_("Domain"), *countries.values(), _("Countries")], rows),
        Heatmap(title, list(counts), list(countries.values()), cells),
        _("The chart gives percentages of each country's sentences, and the table counts them."),
    )
