from typing import Annotated

import typer

from karawan.cli.shared import campaign, finish, say

app = typer.Typer(name="speakers", help="Withdraw and merge speakers.", no_args_is_help=True)

Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first. This cannot be undone.")]


@app.command()
def withdraw(speaker_id: str, yes: Yes = False) -> None:
    """Erase a speaker's account and recordings, and revise each release that holds them."""
    from karawan.privacy import identity, removals, withdrawal

    with campaign() as context:
        with context.transaction() as session:
            speaker = identity.get(session, speaker_id)
            if not yes:
                recordings = withdrawal.footprint(session, speaker).recordings
                typer.confirm(f"Erase {speaker.id} and their {recordings} recordings?", abort=True, err=True)
            removal = withdrawal.withdraw(session, None, speaker)
            copies = removals.copies_to_prune(session)
        assert removal.job
        finish(context, removal.job.id)
    typer.echo(f"Speaker {speaker.id} is withdrawn.")
    for version, revision in removal.revisions.items():
        typer.echo(f"Release {version} is now at revision {revision}.")
    for holder in sorted(
        {copy.request.email if copy.request else "whoever has an export" for copy in copies}
    ):
        say(f"Send the removal list to {holder}.")


@app.command()
def merge(
    kept_id: Annotated[str, typer.Argument(help="The speaker who stays.")],
    other_id: Annotated[str, typer.Argument(help="The same person, whose account is deleted.")],
    yes: Yes = False,
) -> None:
    """Make one speaker of two who are the same person."""
    from karawan.privacy import identity, merging

    with campaign() as context, context.transaction() as session:
        kept, gone = identity.get(session, kept_id), identity.get(session, other_id)
        if not yes:
            typer.confirm(f"Merge {gone.id} into {kept.id}?", abort=True, err=True)
        merging.merge(session, None, kept, gone)
    typer.echo(f"Speaker {gone.id} is now part of {kept.id}.")


@app.command()
def removals(
    for_recipients: Annotated[
        bool, typer.Option("--for-recipients", help="Leave out what only a restore needs.")
    ] = False,
) -> None:
    """Print the removal list as JSON, for `restore` and `release prune`."""
    from karawan.privacy.removals import current

    with campaign() as context, context.transaction() as session:
        listed = current(session)
    typer.echo((listed.for_recipients() if for_recipients else listed).as_json(), nl=False)
