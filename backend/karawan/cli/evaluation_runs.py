"""Running models on a campaign's releases and test sets, and writing out the reports."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from karawan.cli.evaluation import model_name
from karawan.cli.shared import AsJson, campaign, finish, print_json, print_table, say
from karawan.errors import Invalid, Unavailable

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from karawan.core.context import Context
    from karawan.evaluation.targets import Target

app = typer.Typer(
    name="evaluation", help="Benchmark models on a release or a test set.", no_args_is_help=True
)

Version = Annotated[str | None, typer.Option("--release", metavar="VERSION")]
SplitName = Annotated[Literal["test", "dev"], typer.Option("--split")]
SetName = Annotated[str | None, typer.Option("--test-set", metavar="NAME")]


@app.command()
def run(
    model: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Without it, the models that new releases run.")
    ] = None,
    release: Version = None,
    split: SplitName = "test",
    test_set: SetName = None,
) -> None:
    """Evaluate models. Only audio that a model has not heard before is transcribed."""
    from karawan.evaluation import runs

    with campaign() as context:
        with context.transaction() as session:
            target = _target(session, release, split, test_set)
            names = [model_name(each) for each in model or ()] or runs.baselines(context).keys()
            jobs = [runs.request(session, None, target, name).job_id for name in names]
        _finish_all(context, jobs)


@app.command()
def retry(release: Version = None, split: SplitName = "test", test_set: SetName = None) -> None:
    """Go on with the evaluations that failed or were interrupted."""
    from karawan.evaluation import runs

    with campaign() as context:
        with context.transaction() as session:
            jobs = runs.resume(session, _target(session, release, split, test_set))
        if not jobs:
            say("Nothing has failed, and nothing is under way.")
        _finish_all(context, jobs)


@app.command()
def upload(
    file: Annotated[
        Path, typer.Argument(help="JSON Lines with pred_text, and id, sha256 or audio_filepath.")
    ],
    model: Annotated[str, typer.Option(metavar="NAME", help="What the reports call it.")],
    release: Version = None,
    split: SplitName = "test",
    test_set: SetName = None,
) -> None:
    """Score hypotheses that were made elsewhere."""
    from karawan.evaluation import exchange, manifests

    content = manifests.read(file)
    with campaign() as context:
        with context.transaction() as session:
            receipt = exchange.upload(
                session, None, _target(session, release, split, test_set), model, content
            )
        say(exchange.RECEIVED % vars(receipt))
        _finish_all(context, [receipt.evaluation.job_id])


@app.command()
def report(
    folder: Annotated[
        Path, typer.Argument(help="Gets each table as CSV, JSON, Markdown and LaTeX, and each chart.")
    ],
    release: Version = None,
    split: SplitName = "test",
    test_set: SetName = None,
    model: Annotated[str, typer.Option(help="Whose errors to analyse, if not the best model's.")] = "",
    other: Annotated[str, typer.Option(help="What to compare it with, if not the next best.")] = "",
    subset: Literal["dialectal", "accented", "noise"] | None = None,
    dialect: Annotated[str, typer.Option(metavar="CODE", help="Whose errors to analyse, if not all.")] = "",
) -> None:
    """Write every report to a folder."""
    from karawan.evaluation.reports import pages
    from karawan.evaluation.reports.view import Choices, View
    from karawan.releases.labels import Labels

    with campaign() as context, context.transaction() as session:
        choices = Choices(model_name(model), model_name(other), subset or "", dialect)
        view = View(session, _target(session, release, split, test_set), Labels.load(session), choices)
        if not view.entries:
            raise Invalid("No model has been evaluated here yet.")
        reports = [each for page in pages.listed(view) for each in page.reports(view) if each.table.rows]
    folder.mkdir(parents=True, exist_ok=True)
    for each in reports:
        for extension in each.extensions:
            path = folder / f"{each.name}.{extension}"
            path.write_text(each.written(extension), encoding="utf-8", newline="")
            typer.echo(path)


@app.command()
def models(as_json: AsJson = False) -> None:
    """List the catalogue. Any other Hub id or folder of these families works too."""
    from karawan.evaluation import catalogue

    listed = catalogue.listed()
    if as_json:
        print_json([{"model": each.name, "family": each.family, "papers": each.papers} for each in listed])
    else:
        print_table(["Model", "Family", "Papers"], [[m.name, m.family, ", ".join(m.papers)] for m in listed])


@app.command()
def baselines(
    models: Annotated[list[str] | None, typer.Argument(metavar="[ID]...")] = None,
    dev: Annotated[bool, typer.Option("--dev", help="Run them on dev as well as on test.")] = False,
    default: Annotated[
        bool, typer.Option("--default", help="Go back to the default for the device.")
    ] = False,
) -> None:
    """Choose the models that each new release runs, or show the choice."""
    from karawan.evaluation import runs

    with campaign() as context, context.transaction() as session:
        if models or default:
            runs.choose(session, None, [model_name(each) for each in models or ()], on_dev=dev)
        for each in runs.chosen(session):
            typer.echo(f"{each.model}\t{'test, dev' if each.on_dev else 'test'}")


def _target(session: "Session", release: str | None, split: str, test_set: str | None) -> "Target":
    from karawan.evaluation import outside, targets
    from karawan.releases import versions
    from karawan.releases.models import Split

    if release and not test_set:
        return targets.ReleaseSplit(versions.published(session, release), Split(split))
    if test_set and not release:
        return targets.Outside(outside.get(session, test_set))
    raise Invalid("Give either --release or --test-set.")


def _finish_all(context: "Context", job_ids: Iterable[int | None]) -> None:
    """Wait for each job. One that fails does not keep the others from running."""
    failures = []
    for job_id in filter(None, job_ids):
        try:
            finish(context, job_id)
        except Unavailable as failure:
            failures.append(failure)
    for earlier in failures[:-1]:
        say(f"Error: {earlier}")
    if failures:
        raise failures[-1]
