"""The entry point."""

import gc
import signal
import sys

import typer

from karawan.cli import (
    audio,
    corpus,
    evaluation,
    evaluation_runs,
    operations,
    outside_sets,
    prompts,
    releases,
    serve,
    speakers,
    stats,
    users,
)
from karawan.cli.shared import say
from karawan.errors import UserError

app = typer.Typer(
    help="Collect, verify, release and benchmark dialectal Arabic speech.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (
    serve,
    users,
    prompts,
    audio,
    corpus,
    releases,
    speakers,
    evaluation,
    evaluation_runs,
    outside_sets,
    stats,
    operations,
):
    app.add_typer(module.app)


def main() -> None:
    # Leave as on Ctrl-C, so that the embedded database is stopped.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    # Imports make many objects and no garbage, so frequent collection only slows the start.
    gc.set_threshold(50_000)
    try:
        app()
    except (UserError, OSError) as error:
        named = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}"
        say(f"Error: {named or error}")
        sys.exit(1)
