"""The small commands, from the start of their process to its end.

`--help` and `normalize` stand beside their floor, a Typer program with one option. `score` stands beside
jiwer's command, which gives one rate for each run and normalises nothing, on 20 lines and on 6,189. Each
figure is the median of nine runs, with bytecode compiled.
"""

import json
import random
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks import filling
from benchmarks.harness import Cost, Result, cost_of
from tests.support.processes import Command, environment

RUNS = 9

_FLOOR = """
import typer
def main(count: int = 1): ...
app = typer.Typer(rich_markup_mode=None, add_completion=False)
app.command()(main)
app()
"""


def run() -> Iterator[Result]:
    env = environment() | {"PYTHONDONTWRITEBYTECODE": ""}
    karawan, python = Command(env), Command(env, sys.executable)
    jiwer = Command(env, str(Path(sys.executable).with_name("jiwer")))
    for command, arguments in [("--help", ["--help"]), ("normalize", ["--count", "2"])]:
        ours, floor = _median(karawan, command), _median(python, "-c", _FLOOR, *arguments)
        yield Result(f"`{command}`", 0.5, floor.seconds / ours.seconds, str(ours), f"the floor, {floor}")
    with tempfile.TemporaryDirectory(prefix="karawan-benchmark-") as folder:
        pairs, said, written = (Path(folder, name) for name in ("pairs.jsonl", "said", "written"))
        for count in (20, 6189):
            texts = list(islice(filling.sentences(random.Random(0)), count))
            guesses = [text.replace("ب", "ت") for text in texts]
            lines = ({"text": text, "pred_text": guess} for text, guess in zip(texts, guesses, strict=True))
            pairs.write_text("\n".join(map(json.dumps, lines)))
            said.write_text("\n".join(texts))
            written.write_text("\n".join(guesses))
            ours = _median(karawan, "score", pairs, "--json")
            wer, cer = (_median(jiwer, "-r", said, "-h", written, *flag) for flag in ([], ["--cer"]))
            peer = Cost(wer.seconds + cer.seconds, max(wer.megabytes, cer.megabytes))
            name = f"`score`, {count:,} lines"
            yield Result(name, 1, peer.seconds / ours.seconds, str(ours), f"jiwer's two runs, {peer}")


def _median(command: Command, *arguments: object) -> Cost:
    costs = [cost_of(command, *arguments) for _ in range(1 + RUNS)]
    return sorted(costs[1:])[RUNS // 2]
