from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from karawan.cli.shared import AsJson, campaign, finish, print_json, progress, say

app = typer.Typer()


@app.command()
def doctor(
    quick: Annotated[
        bool, typer.Option("--quick", help="See that audio files exist, without reading them.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check the set-up, and that rows and files agree."""
    from karawan.operations.doctor import examine

    with campaign() as context:
        findings = list(examine(context, quick=quick))
    if as_json:
        print_json(findings)
    else:
        typer.echo("\n".join(f"{each.level:8} {each.subject:9} {each.detail}" for each in findings))
    if any(finding.level == "problem" for finding in findings):
        raise typer.Exit(1)


@app.command()
def backup(file: Path) -> None:
    """Copy the database and the audio into a new file. The server may be running."""
    from karawan.operations import backups

    with campaign() as context, _bar("Copying") as advance:
        lost = backups.back_up(context, file, advance)
    typer.echo(f"The backup is in {file}.")
    if lost:
        say(f"It lacks {len(lost)} audio files that the storage had already lost. Run `karawan doctor`.")
        raise typer.Exit(1)


@app.command()
def restore(
    file: Path,
    removals: Annotated[Path | None, typer.Option(metavar="FILE", help="The latest removal list.")] = None,
    no_removals: Annotated[bool, typer.Option("--no-removals", help="Nobody has withdrawn since.")] = False,
) -> None:
    """Rebuild a campaign from a backup, in an empty place."""
    from karawan.core import jobs
    from karawan.core.models import JobState
    from karawan.errors import Invalid
    from karawan.operations import backups

    if (removals is not None) == no_removals:
        raise Invalid(
            "A restore must not bring back a voice that was withdrawn after the backup. "
            "Give either --removals with the latest removal list, or --no-removals."
        )
    with campaign(migrate=False) as context:
        with _bar("Restoring") as advance:
            backups.restore(context, file, advance, removals)
        with context.transaction() as session:
            queued = jobs.latest(session, JobState.QUEUED, None)
        # The withdrawn voices' files go now, even where no worker has been started yet.
        for job in queued:
            if job.kind.startswith("privacy."):
                finish(context, job.id, here=True)
    typer.echo("The campaign is restored.")


@contextmanager
def _bar(label: str) -> Iterator[Callable[[int, int], None]]:
    with progress() as bars:
        task = bars.add_task(label, total=None)
        yield lambda done, total: bars.update(task, completed=done, total=total)
