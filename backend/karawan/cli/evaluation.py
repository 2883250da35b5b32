"""Transcribing, normalising and scoring files, which needs no database, and the leaderboard."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from karawan.cli.shared import AsJson, campaign, print_json, print_table, progress, say
from karawan.errors import Invalid

app = typer.Typer()

Normalizer = Annotated[
    Literal["bulbul", "leaderboard"],
    typer.Option("--normalizer", case_sensitive=False, help="The form in which texts are compared."),
]
DataFolder = Annotated[
    Path | None,
    typer.Option(help="Where {data_folder} and relative paths start, if not beside the manifest."),
]


@app.command()
def evaluate(
    manifest: Annotated[Path, typer.Argument(help="JSON Lines with audio_filepath, and perhaps text.")],
    model: Annotated[str, typer.Option(metavar="ID", help="A Hub id, or a local folder.")],
    output: Annotated[Path, typer.Option(metavar="FILE", help="Gets the manifest's lines with pred_text.")],
    normalizer: Normalizer = "bulbul",
    data_folder: DataFolder = None,
) -> None:
    """Transcribe a manifest. Prints how the model ran, with its scores if every line has a text."""
    from karawan.core.settings import Settings
    from karawan.evaluation import catalogue, segments, standalone, transcription

    listed = segments.read(manifest, data_folder)
    if output.is_dir():
        raise Invalid("%(path)s is a folder. Name a file to write.", path=output)
    output.parent.mkdir(parents=True, exist_ok=True)
    named = catalogue.parse(model_name(model))
    with transcription.loaded(Settings.load(), named) as transcriber, progress() as bars:
        bar = bars.add_task(named.name, total=len(listed))
        heard = standalone.transcribe(
            transcriber, listed, output, lambda done: bars.update(bar, completed=done)
        )
    for segment, result in zip(listed, heard, strict=True):
        if result.error:
            say(f"{segment.path}: {result.error}")
    summary = {"model": named.name, **transcriber.setup.identity, "device": transcriber.setup.device}
    summary["failed_clips"] = sum(bool(result.error) for result in heard)
    summary["looped_clips"] = sum(result.looped for result in heard)
    if all(isinstance(segment.line.get("text"), str) for segment in listed):
        summary |= _scores(output, normalizer)
    print_json(summary)


@app.command()
def normalize(normalizer: Normalizer = "bulbul") -> None:
    """Put each line of standard input, which is UTF-8, into a scoring form."""
    from karawan.arabic.normalizers import NORMALIZERS

    form = NORMALIZERS[normalizer]
    for number, line in enumerate(sys.stdin.buffer, 1):
        try:
            text = line.decode("utf-8-sig" if number == 1 else "utf-8")
        except UnicodeDecodeError:
            raise Invalid("Line %(number)s is not UTF-8 text.", number=number) from None
        sys.stdout.buffer.write(form(text).encode() + b"\n")


@app.command()
def score(
    file: Annotated[Path, typer.Argument(help="JSON Lines with text and pred_text.")],
    normalizer: Normalizer = "bulbul",
    as_json: AsJson = False,
) -> None:
    """Give WER and CER in percent, with 95% intervals where the lines name their speakers."""
    scores = _scores(file, normalizer)
    if scores["wer"] is None:
        raise Invalid("Every reference is empty, so there is no rate to give.")
    if as_json:
        print_json(scores)
    else:
        _print_rates([{"model": file.name} | scores])


@app.command()
def leaderboard(
    release: Annotated[str | None, typer.Option(metavar="VERSION")] = None,
    split: Literal["test", "dev"] = "test",
    test_set: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Rank by the mean over these outside sets instead."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Rank the models that were evaluated on a release, or on outside test sets."""
    from karawan.evaluation import leaderboard, outside
    from karawan.evaluation.targets import ReleaseSplit
    from karawan.releases import versions
    from karawan.releases.models import Split

    if bool(release) == bool(test_set):
        raise Invalid("Give either --release or --test-set.")
    with campaign() as context, context.transaction() as session:
        if release:
            target = ReleaseSplit(versions.published(session, release), Split(split))
            rows = [entry.as_dict() for entry in leaderboard.entries(session, target)]
            for row in rows:
                if (scored := row["release_revision"]) != target.release.revision:
                    say(f"{row['model']} was scored on revision {scored}, before a withdrawal.")
        else:
            sets = [outside.get(session, name) for name in test_set or ()]
            rows = [standing.as_dict() for standing in leaderboard.standings(session, sets)]
    if as_json:
        print_json(rows)
    else:
        _print_rates(rows)


def model_name(model: str) -> str:
    """Spell a path out in full, since a worker does not start where this command did."""
    source, mark, options = model.partition("?")
    return f"{Path(source).resolve()}{mark}{options}" if source and Path(source).exists() else model


def _scores(file: Path, normalizer: str) -> dict[str, Any]:
    from karawan.arabic.normalizers import NORMALIZERS
    from karawan.evaluation import manifests
    from karawan.scoring import counts, figures

    form = NORMALIZERS[normalizer]
    speakers = figures.by_speaker(
        (line.speaker, counts.count(form(line.text("text")), form(line.text("pred_text"))))
        for line in manifests.lines(manifests.read(file))
    )
    figure = figures.pooled(speakers)
    rates = figure.as_dict() if figure else {"wer": None, "cer": None}
    return rates | counts.total(speakers.values())._asdict() | {"normalizer": normalizer}


def _print_rates(rows: Iterable[dict[str, Any]]) -> None:
    names = ["wer", "wer_margin", "cer", "cer_margin", "clips", "speakers"]
    print_table(
        ["", "WER", "±", "CER", "±", "Clips", "Speakers"],
        [
            [row["model"] + (" (uploaded)" if row.get("uploaded") else "")]
            + ["–" if row.get(name) is None else row[name] for name in names]
            for row in rows
        ],
    )
