from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from karawan.cli import tagging
from karawan.cli.shared import AsJson, DialectCode, VarietyName, campaign, print_json, print_table, say

if TYPE_CHECKING:
    from karawan.prompts.cleaning import Line
    from karawan.prompts.reading.source import Source

app = typer.Typer(name="prompts", help="Prepare the sentences that volunteers read.", no_args_is_help=True)
app.add_typer(tagging.commands)

File = Annotated[Path, typer.Argument(help="Text, CSV, TSV, xlsx, JSON, JSONL, or a chat export.")]
Report = Annotated[Path | None, typer.Option(metavar="CSV", help="Write what became of each line here.")]
BatchId = Annotated[int, typer.Argument(metavar="BATCH", min=1, max=2**62)]


@app.command()
def clean(
    file: File, variety: VarietyName = "dialect", column: tagging.Column = None, report: Report = None
) -> None:
    """Print a file's cleaned lines, without those that are held or dropped. It needs no database."""
    from karawan.prompts import screening

    source = _read(file, column)
    lines = screening.screen(source, variety)
    typer.echo(screening.cleaned_text(lines), nl=False)
    _account_for(lines, report)
    if source.is_chat:
        say("This is a private chat. Import it with --chat-permission, cleaned or not.")


@app.command("import")
def import_prompts(
    file: File,
    dialect: DialectCode,
    variety: VarietyName = "dialect",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the new lines, and store nothing.")
    ] = False,
    source: Annotated[str, typer.Option(help="Where the text is from. The file's name by default.")] = "",
    licence: Annotated[
        str,
        typer.Option("--licence", "--license", metavar="ID", help="Leave it out for the team's own text."),
    ] = "",
    chat_permission: Annotated[
        bool,
        typer.Option("--chat-permission", help="State that this is from chats whose owners allow its use."),
    ] = False,
    column: tagging.Column = None,
    report: Report = None,
) -> None:
    """Clean a file, and add its new lines as a batch. They wait for a lead's approval."""
    from karawan.prompts import intake, screening
    from karawan.taxonomy import dialects
    from karawan.taxonomy.models import Variety

    raw = _read(file, column)
    if raw.is_chat and not chat_permission:
        say("A chat needs --chat-permission.")
    with campaign() as context, context.transaction() as session:
        screened = intake.screen(
            session,
            None,
            raw,
            dialects.get(session, dialect),
            Variety(variety),
            title=source,
            licence=licence,
            chat_permission=chat_permission,
        )
        batch = None if dry_run else intake.commit(session, None, screened)
        _account_for(screened.lines, report)
        if released_under := intake.barred_by(session, screened.origin["licence"]):
            say(f"Releases under {released_under} will leave out recordings of text under {licence}.")
    if dry_run:
        typer.echo(screening.cleaned_text(screened.lines), nl=False)
    elif batch is None:
        typer.echo("Added 0 prompts: none of the lines is both fit and new.")
    else:
        typer.echo(f"Added {batch.size} prompts as batch {batch.id}.")
        whole = "" if batch.is_chat else f", or with `karawan prompts approve {batch.id}`"
        say(f"Approve them on the Prompts page{whole}.")


@app.command("batches")
def list_batches(as_json: AsJson = False) -> None:
    """List the batches, and how many of their prompts wait for approval."""
    from karawan.prompts import batches

    with campaign() as context, context.transaction() as session:
        listed = batches.listed(session, None, limit=None)
    header = ["id", "dialect", "variety", "source", "licence", "chat", "added", "waiting", "held"]
    rows = []
    for each in listed:
        batch = each.batch
        origin = [batch.id, batch.dialect_code, batch.variety, batch.source, batch.licence, batch.is_chat]
        rows.append([*origin, batch.size, each.waiting, each.held])
    if as_json:
        print_json([dict(zip(header, row, strict=True)) for row in rows])
    else:
        print_table(header, rows)


@app.command()
def approve(batch: BatchId) -> None:
    """Approve a whole batch. Held lines and chats still need a look on the Prompts page."""
    from karawan.prompts import batches

    with campaign() as context, context.transaction() as session:
        count = batches.approve(session, None, batch)
    typer.echo(f"Approved {count} prompts.")


@app.command()
def undo(batch: BatchId) -> None:
    """Take back a batch that nobody has recorded."""
    from karawan.prompts import batches

    with campaign() as context, context.transaction() as session:
        batches.undo(session, None, batch)
    typer.echo(f"Undid batch {batch}.")


def _read(path: Path, column: str | None) -> "Source":
    from karawan.prompts.reading import files
    from karawan.prompts.reading.source import ColumnNeeded

    try:
        with path.open("rb") as file:
            return files.read(file, path.name, column)
    except ColumnNeeded:
        say("Name a column with --column.")
        raise


def _account_for(lines: list["Line"], report: Path | None) -> None:
    from karawan.prompts import cleaning, screening
    from karawan.reporting import tables

    for fate, reasons in screening.counts(lines).items():
        for reason, count in reasons.items():
            say(f"{count:>8,} {fate}" + (f": {cleaning.REASONS[reason]}" if reason else ""))
    if report:
        report.write_text(tables.to_csv(screening.report(lines)), encoding="utf-8", newline="")
