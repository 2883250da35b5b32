"""What the commands have in common."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from karawan.errors import Unavailable

if TYPE_CHECKING:
    from rich.progress import Progress

    from karawan.core.context import Context
    from karawan.core.models import Job

DialectCode = Annotated[str, typer.Option("--dialect", metavar="CODE", help="Such as EG or SA-najdi.")]
VarietyName = Annotated[
    Literal["dialect", "msa", "classical"],
    typer.Option("--variety", case_sensitive=False, help="The kind of Arabic that the sentences are in."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, with figures unrounded.")]


@contextmanager
def campaign(*, migrate: bool = True) -> Iterator["Context"]:
    from karawan.core.settings import Settings
    from karawan.runtime.startup import open_campaign

    with open_campaign(Settings.load(), migrate=migrate) as context:
        yield context


def say(message: str) -> None:
    """Tell the person something that is not the command's result."""
    typer.echo(message, err=True)


def print_json(value: object) -> None:
    from pydantic_core import to_json

    typer.echo(to_json(value).decode())


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print a table for people, with figures to one decimal."""
    from rich.console import Console
    from rich.table import Table

    table = Table(*header, box=None)
    for row in rows:
        table.add_row(*(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row))
    Console(markup=False, highlight=False, emoji=False).print(table)


def progress() -> "Progress":
    """Return progress bars that draw on stderr, and only in a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    return Progress(console=console, disable=not console.is_terminal, redirect_stdout=False)


def finish(context: "Context", job_id: int, *, here: bool = False) -> None:
    """Wait for a job and all that it causes, showing their progress, and fail if any of them did.

    Without Celery, or with `here`, this process does the work, unless a worker takes it first.
    """
    from karawan.core.models import JobState
    from karawan.runtime.workers import wait_for

    with progress() as bars:
        tasks = {}
        said: set[str] = set()

        def watch(family: Sequence["Job"]) -> None:
            for job in family:
                if job.id not in tasks:
                    tasks[job.id] = bars.add_task(job.kind, total=None)
                done, total = (1, 1) if job.state is JobState.DONE else (job.done, job.total)
                bars.update(tasks[job.id], completed=done, total=total)
                line = f"{job.kind}: {job.state}" + (f", {job.done} of {job.total}" if job.total else "")
                if bars.disable and line not in said:
                    said.add(line)
                    say(line)

        family = wait_for(context, job_id, watch, here=here or context.settings.redis_url is None)
    if failed := [f"{job.kind}: {job.error}" for job in family if job.state is JobState.FAILED]:
        raise Unavailable("A job failed. %(causes)s", causes="\n".join(failed))
