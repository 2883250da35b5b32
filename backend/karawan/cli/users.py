from typing import Annotated, Literal

import typer

from karawan.cli.shared import campaign

app = typer.Typer(name="users", help="Create users, and sign them in.", no_args_is_help=True)

WantsToken = Annotated[bool, typer.Option("--token", help="Print an API token instead of a sign-in link.")]


@app.command()
def create(
    name: str,
    role: Annotated[Literal["volunteer", "reviewer", "lead", "admin"], typer.Option(case_sensitive=False)],
    dialect: Annotated[
        list[str] | None, typer.Option(metavar="CODE", help="Gives their country. Repeat it for several.")
    ] = None,
    token: WantsToken = False,
) -> None:
    """Create a user, and print their one-time sign-in link."""
    from karawan.accounts import managing
    from karawan.accounts.models import Role

    with campaign() as context:
        with context.transaction() as session:
            managing.add(session, None, name, Role(role), dialect or [])
        link(name, token)


@app.command()
def link(name: str, token: WantsToken = False) -> None:
    """Print a new one-time sign-in link for a user."""
    from karawan.accounts import managing, users

    with campaign() as context, context.transaction() as session:
        user = users.get(session, name)
        if token:
            secret = managing.api_token(session, user)
        else:
            address = context.settings.public_url or "http://127.0.0.1:8000"
            secret = managing.recovery_link(session, None, user, address)
    typer.echo(secret)
