from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from karawan.cli.shared import AsJson, campaign, finish, print_json, print_table, say
from karawan.errors import Invalid, Unavailable

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from karawan.core.context import Context
    from karawan.stats.report import Report
    from karawan.stats.sources import Source

app = typer.Typer()


@app.command()
def stats(
    release: Annotated[
        str | None, typer.Option(metavar="VERSION", help="Describe a release, not the live corpus.")
    ] = None,
    accepted: Annotated[bool, typer.Option("--accepted", help="Count accepted recordings only.")] = False,
    table: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Print this table as Markdown, or `all`.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", file_okay=False, help="Write every table and chart as CSV, LaTeX and SVG."
        ),
    ] = None,
    semantic: Annotated[
        bool | None,
        typer.Option(help="Measure semantic similarity, which runs a model. The default with --output."),
    ] = None,
    language: Annotated[Literal["en", "ar"], typer.Option(help="The language of the labels.")] = "en",
    as_json: AsJson = False,
) -> None:
    """Describe the corpus as it is now, or a release."""
    from karawan.releases import versions
    from karawan.stats.sources import Frozen, Live

    if release and accepted:
        raise Invalid("--accepted is for the live corpus. Leave it out with --release.")
    with campaign() as context:
        with context.transaction() as session:
            source = Frozen(versions.published(session, release).id) if release else Live(accepted)
        if output:
            output.mkdir(parents=True, exist_ok=True)
        failure = None
        if semantic or (output and semantic is None):
            try:
                _measure_semantics(context, source)
            except Unavailable as error:
                failure = error
        with context.transaction() as session:
            _give(_report(session, source, language), table or [], output, as_json)
    # A model that cannot be had costs one figure. The rest have been given.
    if failure:
        raise failure


def _measure_semantics(context: "Context", source: "Source") -> None:
    from karawan.stats import cache, semantics
    from karawan.stats.models import Kind

    with context.transaction() as session:
        if semantics.latest(session, source).is_current:
            return
        job = cache.request(session, source, Kind.SEMANTICS)
    finish(context, job.id)


def _report(session: "Session", source: "Source", language: str) -> "Report":
    from karawan.releases.labels import Labels
    from karawan.stats import cache
    from karawan.stats.report import Report
    from karawan.web.languages import translations

    labels = Labels.load(session, language, translations(language).gettext)
    return Report(session, source, cache.current(session, source), labels)


def _give(report: "Report", tables: list[str], output: Path | None, as_json: bool) -> None:
    from karawan.stats import standing

    if output:
        for name, text in report.files():
            (output / name).write_bytes(text.encode())
        say(f"Wrote the tables and charts to {output}. README.md there shows them all.")
    if as_json:
        print_json(report.as_json())
    elif tables:
        _print_tables(report, tables)
    elif not output:
        totals = report.summary.composition.totals
        typer.echo(
            f"Recordings: {totals.recordings:,}  Speakers: {totals.speakers:,}  Hours: {totals.hours:,.2f}\n"
        )
        countries = standing.countries(report.summary.composition, report.labels).table
        print_table(countries.header, [[countries.shown(cell) for cell in row] for row in countries.rows])


def _print_tables(report: "Report", names: list[str]) -> None:
    """Print Markdown, since a terminal's table would cut the figures of a wide one short."""
    from karawan.reporting.tables import to_markdown

    known = [exhibit.name for exhibit in report.exhibits()]
    if unknown := set(names) - {*known, "all"}:
        raise Invalid(
            "There is no table %(name)s. The tables are: %(names)s.",
            name=min(unknown),
            names=", ".join(known),
        )
    wanted = [each.table for each in report.filled() if each.name in names or "all" in names]
    for table in wanted:
        typer.echo(f"{table.title}\n\n{to_markdown(table)}")
    if not wanted:
        say("There is nothing to show here yet.")
