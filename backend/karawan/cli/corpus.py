from pathlib import Path
from typing import Annotated

import typer

from karawan.cli.shared import DialectCode, VarietyName, campaign, progress, say

app = typer.Typer(name="corpus", help="Bring in speech that was recorded elsewhere.", no_args_is_help=True)


@app.command("import")
def import_corpus(
    path: Annotated[Path, typer.Argument(help="A Common Voice folder, or a JSON Lines manifest.")],
    dialect: DialectCode,
    licence: Annotated[str, typer.Option("--licence", "--license", metavar="ID", help="Such as CC-BY-4.0.")],
    variety: VarietyName = "dialect",
    verified: Annotated[
        bool, typer.Option("--verified", help="Accept the recordings without review.")
    ] = False,
    name: Annotated[str | None, typer.Option(help="The corpus's name, if not that of its folder.")] = None,
) -> None:
    """Import recordings with their speakers. Audio that is already here is skipped."""
    from karawan.accounts import audit
    from karawan.corpora import importing, reading
    from karawan.errors import N_
    from karawan.prompts.intake import barred_by
    from karawan.taxonomy import dialects, licences
    from karawan.taxonomy.models import Variety

    licence = licences.parse(licence)
    listing = reading.read(path)
    tally = importing.Tally(problems=list(listing.problems))
    with campaign() as context, progress() as bars:
        with context.transaction() as session:
            name = name or listing.file.parent.name
            terms = importing.Terms(name, licence, dialects.get(session, dialect), Variety(variety), verified)
            released_under = barred_by(session, licence)
            audit.record(session, None, N_("Imported a corpus"), licence=licence, clips=len(listing.clips))
        bar = bars.add_task("Importing", total=len(listing.clips))
        for step in importing.plan(listing, terms):
            with context.transaction() as session:
                importing.import_step(session, context.storage, terms, step, tally)
            bars.advance(bar, len(step.clips))
    for problem in tally.problems:
        say(problem)
    if released_under:
        say(f"Releases under {released_under} will leave out speech under {licence}.")
    summary = (
        f"{tally.imported} imported, {tally.already_here} already here, {len(tally.problems)} unreadable"
    )
    typer.echo(summary + (f", {tally.withdrawn} withdrawn by their speakers" if tally.withdrawn else ""))
    if not tally.imported + tally.already_here + tally.withdrawn:
        raise typer.Exit(1)
