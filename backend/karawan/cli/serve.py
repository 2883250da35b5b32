import gc
import socket
from contextlib import nullcontext
from typing import Annotated

import typer

from karawan.errors import Unavailable

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    demo: Annotated[
        bool, typer.Option("--demo", help="Run a separate campaign with starter prompts.")
    ] = False,
) -> None:
    """Run the site, with its database and jobs."""
    gc.disable()
    import uvicorn

    from karawan.accounts import tokens, users
    from karawan.core import logs
    from karawan.core.settings import Settings
    from karawan.runtime import demo as demo_campaign
    from karawan.runtime.startup import open_campaign
    from karawan.runtime.worker_process import supervised
    from karawan.web.app import create_app

    settings = demo_campaign.settings_for(Settings.load()) if demo else Settings.load()
    logs.configure(settings.log_level)
    with _listen(host, port) as listener, open_campaign(settings) as context:
        name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
        address = settings.public_url or f"http://{name}:{listener.getsockname()[1]}"
        with context.transaction() as session:
            people = demo_campaign.populate(session) if demo else [users.first_admin(session)]
            links = {user.name: tokens.sign_in_link(session, user, address) for user in people if user}
        # Paths hold the secrets of links, so the application logs requests, by route.
        server = uvicorn.Config(
            create_app(context), access_log=False, ws="none", log_config=None, timeout_graceful_shutdown=10
        )
        # What start-up made lives for good, so it is never scanned for garbage.
        gc.freeze()
        gc.enable()
        for user_name, link in links.items():
            typer.echo(f"Sign in once as {user_name}: {link}")
        typer.echo(f"Karawan is at {address}, with its data in {settings.data_dir}")
        with nullcontext() if settings.redis_url else supervised(context):
            uvicorn.Server(server).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise Unavailable(
            "Cannot listen on port %(port)s of %(host)s: %(cause)s",
            host=host,
            port=port,
            cause=error.strerror,
        ) from error
