"""What a format decides. Our own format is this base class as it stands."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from karawan.publishing.manifest import About, File, Line

Clip = tuple[Line, bytes]


class Format:
    audio_folder = "audio"
    # Whether the audio lies inside other files, and not in one of its own for each recording.
    packs_audio = False
    # Python that loads the copy, run from its folder. Names in braces are the fields of one of its lines.
    usage = """\
import json, soundfile

lines = [json.loads(line) for line in open("manifest.jsonl", encoding="utf-8")]
samples, rate = soundfile.read(lines[0]["audio_filepath"])"""

    def audio(self, clips: Iterable[Clip]) -> Iterator[File]:
        """Yield the files that hold the audio. The clips come by subset, then by split."""
        return (File(line["audio_filepath"], flac, line["sha256"]) for line, flac in clips)

    def repacked(self, folder: Path, lines: Sequence[Line]) -> Iterator[File]:
        """Yield the audio files of `folder` that must be written again for it to hold only `lines`."""
        return iter(())

    def index(self, lines: Sequence[Line]) -> Iterator[File]:
        """Yield the files that this format's loader reads, beside the manifest."""
        return iter(())

    def front_matter(self, about: About, lines: Sequence[Line]) -> str:
        return ""


def parts(lines: Iterable[Line]) -> dict[str, list[Line]]:
    """Group lines under names such as `dialectal_test`. No part is empty, which would trip a loader."""
    found = defaultdict(list)
    for line in lines:
        found[f"{line['subset']}_{line['split']}"].append(line)
    return found


def one_line(text: str) -> str:
    """Return text for a format that cannot escape a tab or a line break."""
    return " ".join(text.split())
