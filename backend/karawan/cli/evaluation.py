from typing import Annotated

import typer

from karawan.cli.shared import AsJson, campaign, print_json, print_table

app = typer.Typer()


@app.command()
def leaderboard(release: Annotated[str, typer.Option(metavar="VERSION")], as_json: AsJson = False) -> None:
    """Rank the models that were evaluated on a release."""
    from karawan.evaluation.leaderboard import ranking
    from karawan.releases import versions

    with campaign() as context, context.transaction() as session:
        entries = ranking(session, versions.published(session, release))
    if as_json:
        print_json(entries)
    else:
        print_table(["Model", "WER", "CER"], [[entry.model, entry.wer, entry.cer] for entry in entries])
