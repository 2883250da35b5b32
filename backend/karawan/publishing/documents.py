"""Every file of an export but its audio. They follow from the lines, so pruning can write them again."""

from collections.abc import Iterator, Sequence

from karawan.publishing import croissant, formats
from karawan.publishing.manifest import ABOUT, MANIFEST, README, About, File, Line, json_lines
from karawan.releases.models import Split, Subset

_THIS_COPY = "\n## This copy\n\n"


def written(about: About, lines: Sequence[Line], datasheet: str) -> Iterator[File]:
    layout = formats.get(about.format)
    manifest = json_lines(MANIFEST, lines)
    yield manifest
    yield from layout.index(lines)
    yield croissant.describe(about, manifest)
    yield File.of(ABOUT, about.model_dump_json(indent=2) + "\n")
    notes = "\n\n".join(_notes(about, lines))
    yield File.of(README, f"{layout.front_matter(about, lines)}{datasheet}{_THIS_COPY}{notes}\n")


def datasheet_in(readme: str) -> str:
    """Return a README without the parts that `written` puts around the datasheet."""
    start = f"\n{readme}".index("\n# ")
    return readme[start:].rpartition(_THIS_COPY)[0]


def _notes(about: About, lines: Sequence[Line]) -> Iterator[str]:
    scope = f"the recordings from {about.country} alone" if about.country else "the whole release"
    yield f"It holds {scope}, in the `{about.format}` format. `{MANIFEST}` has a line for each recording."
    if about.full_rate:
        yield "Its audio keeps the rate at which it was recorded, which each line gives as `sampling_rate`."
    if about.pruned_recordings:
        yield (
            f"It has been pruned of withdrawn speakers, to follow revision {about.revision}. "
            f"The figures above still count their recordings, which number {about.pruned_recordings}."
        )
    if lines:
        example = min(
            lines, key=lambda line: (line["subset"] != Subset.DIALECTAL, line["split"] != Split.TEST)
        )
        yield "To load it, from this folder:"
        yield f"```python\n{formats.get(about.format).usage.format_map(example)}\n```"
    yield (
        "`karawan release verify .` checks its files and splits, and `sha256sum -c SHA256SUMS` its files. "
        "When the publisher sends a removal list, run `karawan release prune . --removals FILE`."
    )
