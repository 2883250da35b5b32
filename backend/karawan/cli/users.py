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
    from karawan.accounts import audit, users
    from karawan.accounts.models import Role
    from karawan.errors import N_
    from karawan.taxonomy import dialects

    with campaign() as context:
        with context.transaction() as session:
            countries = [dialects.get(session, code).country_code for code in dialect or []]
            user = users.create(session, name, Role(role), countries)
            audit.record(session, None, N_("Created a user"), user=user.id, role=role)
        link(name, token)


@app.command()
def link(name: str, token: WantsToken = False) -> None:
    """Print a new one-time sign-in link for a user."""
    from karawan.accounts import tokens, users
    from karawan.accounts.models import TokenKind

    with campaign() as context, context.transaction() as session:
        user = users.get(session, name)
        address = context.settings.public_url or "http://127.0.0.1:8000"
        secret = (
            tokens.issue(session, user, TokenKind.API)
            if token
            else tokens.sign_in_link(session, user, address)
        )
    typer.echo(secret)
