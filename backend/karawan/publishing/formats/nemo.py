from collections.abc import Iterator, Sequence

from karawan.publishing.formats.base import Format, parts
from karawan.publishing.manifest import File, Line, json_lines


class Nemo(Format):
    """A manifest for each part. They lie at the top, since NeMo reads paths from the manifest's folder."""

    usage = """\
import json

# The path to give NeMo as `manifest_filepath`.
manifest = "{subset}_{split}.json"
lines = [json.loads(line) for line in open(manifest, encoding="utf-8")]"""

    def index(self, lines: Sequence[Line]) -> Iterator[File]:
        return (json_lines(f"{name}.json", part) for name, part in parts(lines).items())
