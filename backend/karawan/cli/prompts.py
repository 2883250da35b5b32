from pathlib import Path

import typer

from karawan.cli.shared import DialectCode, VarietyName, campaign

app = typer.Typer(name="prompts", help="Prepare the sentences that volunteers read.", no_args_is_help=True)


@app.command("import")
def import_prompts(file: Path, dialect: DialectCode, variety: VarietyName = "dialect") -> None:
    """Import a text file of prompts, one to a line. They wait for a lead's approval."""
    from karawan import textfiles
    from karawan.prompts import batches
    from karawan.taxonomy import dialects
    from karawan.taxonomy.models import Variety

    lines = textfiles.decode(file.read_bytes()).split("\n")
    with campaign() as context, context.transaction() as session:
        batch = batches.create(
            session, None, lines, dialects.get(session, dialect), Variety(variety), file.name
        )
    typer.echo(f"Imported batch {batch.id}.")
