from pathlib import Path
from typing import Annotated

import typer

from karawan.cli.evaluation import DataFolder, Normalizer
from karawan.cli.shared import AsJson, campaign, finish, print_json, print_table, progress

app = typer.Typer(name="test-sets", help="Keep test sets that were made elsewhere.", no_args_is_help=True)


@app.command()
def add(
    name: Annotated[str, typer.Argument(help="Such as sada.")],
    manifest: Annotated[Path, typer.Argument(help="JSON Lines with audio_filepath and text.")],
    data_folder: DataFolder = None,
    normalizer: Normalizer = "leaderboard",
) -> None:
    """Register a test set, and copy its audio into the campaign's storage."""
    from karawan.evaluation import outside, segments

    listed = segments.read(manifest, data_folder)
    with campaign() as context, progress() as bars:
        bar = bars.add_task("Copying", total=len(listed))
        added = outside.register(
            context, name, listed, normalizer, lambda done: bars.update(bar, completed=done)
        )
    typer.echo(f"{added.clips} recordings. Fields: {', '.join(added.fields) or 'none'}")


@app.command("list")
def list_sets(as_json: AsJson = False) -> None:
    """List the registered test sets."""
    from karawan.evaluation import outside

    names = ["name", "clips", "seconds", "speakers", "normalizer", "fields"]
    with campaign() as context, context.transaction() as session:
        rows = [{name: getattr(each, name) for name in names} for each in outside.listed(session)]
    if as_json:
        print_json(rows)
    else:
        shown = [
            row | {"speakers": row["speakers"] or "–", "fields": ", ".join(row["fields"])} for row in rows
        ]
        print_table([name.title() for name in names], [list(row.values()) for row in shown])


@app.command()
def remove(name: str) -> None:
    """Remove a test set, with its audio and its results."""
    from karawan.evaluation import outside

    with campaign() as context:
        with context.transaction() as session:
            job_id = outside.remove(session, None, outside.get(session, name))
        finish(context, job_id)
