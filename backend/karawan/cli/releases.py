from pathlib import Path
from typing import Annotated

import typer

from karawan.cli.shared import campaign, finish, say

app = typer.Typer(name="release", help="Cut, export and verify releases.", no_args_is_help=True)


@app.command()
def create(
    version: str,
    model: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Evaluate this model. Repeatable.")
    ] = None,
    no_evaluation: Annotated[bool, typer.Option("--no-evaluation", help="Evaluate no model.")] = False,
) -> None:
    """Freeze the accepted recordings as a release, and evaluate the baseline models on it."""
    from karawan.releases import versions

    with campaign() as context:
        with context.transaction() as session:
            release = versions.create(session, None, version, models=model or [], evaluate=not no_evaluation)
        assert release.job
        finish(context, release.job.id)
    typer.echo(f"Release {version} is published.")


@app.command()
def export(version: str, folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Write a release to a new folder."""
    from karawan.releases import exporting, versions

    with campaign() as context, context.transaction() as session:
        exporting.export(session, context.storage, versions.published(session, version), folder)
    typer.echo(f"Release {version} is in {folder}.")


@app.command()
def verify(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Check an exported release's files and splits. Needs no database."""
    from karawan.releases import verifying

    if problems := verifying.problems(folder):
        say("\n".join(problems))
        raise typer.Exit(1)
    typer.echo("The release is whole.")
