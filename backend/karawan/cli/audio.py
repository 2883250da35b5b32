from pathlib import Path
from typing import Annotated, Any

import typer

from karawan.cli.shared import print_json
from karawan.errors import UserError

app = typer.Typer(name="audio", help="Look at audio files.", no_args_is_help=True)


@app.command()
def check(files: Annotated[list[Path], typer.Argument(metavar="FILE...")]) -> None:
    """Print a JSON line for each file, with the flags that an upload of it would get.

    Needs no database. Fails, after the last line, if a file could not be read.
    """
    import os
    from concurrent.futures import ThreadPoolExecutor

    failed = False
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for line in pool.map(_checked, files):
            print_json(line)
            failed |= line["error"] is not None
    raise typer.Exit(int(failed))


def _checked(path: Path) -> dict[str, Any]:
    from karawan.audio import conversion, decoding, flags, measures

    line: dict[str, Any] = {"path": typer.format_filename(path), "duration": None, "flags": [], "error": None}
    try:
        sound = decoding.decode(decoding.read(path))
    except (OSError, UserError) as error:
        return line | {"error": str(error)}
    measured = measures.measure(sound, conversion.resampled(sound))
    flagged = flags.raised_by(measured)
    return line | {"duration": sound.seconds, "flags": flagged, "codec": sound.codec, "measures": measured}
