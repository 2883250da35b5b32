from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from karawan.cli.evaluation import model_name
from karawan.cli.shared import AsJson, campaign, finish, print_json, print_table, progress, say
from karawan.errors import Invalid

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from karawan.releases.summary import Summary

app = typer.Typer(name="release", help="Cut, export and verify releases.", no_args_is_help=True)

Folder = Annotated[Path, typer.Argument(metavar="DIR")]
TrainPercent = Annotated[
    float | None,
    typer.Option(
        metavar="N", help="Of the dialectal speech, for train. By default the last release's, or 0."
    ),
]
OtherVoices = Annotated[
    bool,
    typer.Option("--other-voices", help="Let the noise set hold second voices, which gave no consent."),
]


@app.command()
def preview(
    train_percent: TrainPercent = None, other_voices: OtherVoices = False, as_json: AsJson = False
) -> None:
    """Show what a release would hold if it were cut now, and what it would leave out."""
    from karawan.publishing import describing
    from karawan.releases import building, versions
    from karawan.releases.labels import Labels

    with campaign() as context, context.transaction() as session:
        train_share = versions.chosen_train_share(session, _share(train_percent))
        summary = building.rehearse(session, train_share, other_voices)
        if as_json:
            print_json(summary)
            return
        labels = Labels.load(session)
        cells = [
            [c.country, c.subset, c.split, c.recordings, c.seconds / 60, c.speakers] for c in summary.cells
        ]
        print_table(["Country", "Subset", "Split", "Recordings", "Minutes", "Speakers"], cells)
        if summary.exclusions:
            print_table(["Left out", "Recordings"], describing.exclusions(summary, labels).rows)
        typer.echo(_outline(session, summary))


@app.command()
def create(
    version: str,
    model: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Evaluate this model. Repeatable.")
    ] = None,
    no_evaluation: Annotated[bool, typer.Option("--no-evaluation", help="Evaluate no model.")] = False,
    train_percent: TrainPercent = None,
    other_voices: OtherVoices = False,
) -> None:
    """Freeze the accepted recordings as a release, and evaluate the baseline models on it."""
    from karawan.evaluation import catalogue
    from karawan.releases import summary, versions

    # Read now, since a mistyped name could not be mended once the release is published.
    models = [catalogue.runnable(model_name(each)) for each in model or ()]
    with campaign() as context:
        with context.transaction() as session:
            release = versions.create(
                session,
                None,
                version,
                models=models,
                evaluate=not no_evaluation,
                train_share=_share(train_percent),
                other_voices=other_voices,
            )
        assert release.job
        try:
            finish(context, release.job.id)
        finally:
            # Said even where the evaluation then failed, since the release stands without it.
            with context.transaction() as session:
                release = versions.get(session, version)
                if release.published_at:
                    typer.echo(f"Release {version} is published. {_outline(session, summary.of(release))}")


@app.command("list")
def list_releases(as_json: AsJson = False) -> None:
    """List the published releases, newest first."""
    from karawan.releases import summary, versions

    header = ["version", "revision", "published", "recordings", "speakers", "hours"]
    with campaign() as context, context.transaction() as session:
        totals = {each: summary.of(each).total for each in versions.listed(session) if each.published_at}
    rows = [
        [
            each.version,
            each.revision,
            each.published_on,
            total.recordings,
            total.speakers,
            total.seconds / 3600,
        ]
        for each, total in totals.items()
    ]
    if as_json:
        print_json([dict(zip(header, row, strict=True)) for row in rows])
    else:
        print_table(header, rows)


@app.command()
def export(
    version: str,
    folder: Folder,
    format_name: Annotated[
        str,
        typer.Option(
            "--format", metavar="F", help="karawan, huggingface, lhotse, nemo, kaldi or common-voice."
        ),
    ] = "karawan",
    full_rate: Annotated[
        bool, typer.Option("--full-rate", help="Keep the rate at which the audio was recorded.")
    ] = False,
) -> None:
    """Write a release's latest revision to a new folder."""
    from karawan.publishing import exporting

    with campaign() as context, progress() as bars:
        task = bars.add_task("Exporting", total=None)
        about = exporting.export(
            context,
            version,
            folder,
            format_name.lower(),
            full_rate=full_rate,
            progress=lambda done, total: bars.update(task, completed=done, total=total),
        )
    typer.echo(f"Release {version}, revision {about.revision}, is in {folder}.")


@app.command()
def verify(folder: Folder) -> None:
    """Check an exported release's files and splits. Needs no database."""
    from karawan.publishing import verifying

    if problems := verifying.problems(folder):
        say("\n".join(problems))
        raise typer.Exit(1)
    typer.echo("The release is whole.")


@app.command()
def prune(
    folder: Folder,
    removals: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The publisher's removal list. By default, this campaign's own."),
    ] = None,
) -> None:
    """Remove withdrawn speakers from an exported release. With --removals it needs no database."""
    from karawan.publishing import pruning, removal_list

    if removals:
        listed = removal_list.read(removals)
    else:
        from karawan.privacy.removals import current

        with campaign() as context, context.transaction() as session:
            listed = current(session)
        if not listed.removals:
            raise Invalid(
                "Nobody has withdrawn from this campaign. Give the publisher's list with --removals."
            )
    typer.echo(f"Recordings removed: {pruning.prune(folder, listed)}.")


def _share(percent: float | None) -> float | None:
    return None if percent is None else percent / 100


def _outline(session: "Session", summary: "Summary") -> str:
    from karawan.publishing import describing
    from karawan.releases.labels import Labels

    total, left_out = summary.total, sum(summary.exclusions.values())
    figures = f"Recordings: {total.recordings:,}. Speakers: {total.speakers:,}. "
    figures += f"Hours: {total.seconds / 3600:.2f}. Left out: {left_out:,}."
    return "\n".join([figures, *describing.cautions(summary, Labels.load(session))])
