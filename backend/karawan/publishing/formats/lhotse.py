from collections.abc import Iterator, Sequence
from typing import Any

from karawan.publishing.formats.base import Format, parts
from karawan.publishing.manifest import File, Line, json_lines

# The fields that Lhotse has a place for. The rest go under `custom`.
_PLACED = {"id", "audio_filepath", "duration", "text", "speaker_id", "gender", "sampling_rate", "num_samples"}


class Lhotse(Format):
    usage = """\
import lhotse

cuts = lhotse.load_manifest("cuts_{subset}_{split}.jsonl")
samples = cuts[0].load_audio()"""

    def index(self, lines: Sequence[Line]) -> Iterator[File]:
        for name, part in parts(lines).items():
            yield json_lines(f"recordings_{name}.jsonl", map(_recording, part))
            yield json_lines(f"supervisions_{name}.jsonl", map(_supervision, part))
            yield json_lines(f"cuts_{name}.jsonl", map(_cut, part))


def _span(line: Line) -> dict[str, Any]:
    return {"id": line["id"], "start": 0.0, "duration": line["duration"], "channel": 0}


def _recording(line: Line) -> dict[str, Any]:
    return {
        "id": line["id"],
        "sources": [{"type": "file", "channels": [0], "source": line["audio_filepath"]}],
        "sampling_rate": line["sampling_rate"],
        "num_samples": line["num_samples"],
        "duration": line["duration"],
        "channel_ids": [0],
    }


def _supervision(line: Line) -> dict[str, Any]:
    return _span(line) | {
        "recording_id": line["id"],
        "text": line["text"],
        "language": "Arabic",
        "speaker": line["speaker_id"],
        "gender": line["gender"],
        "custom": {name: value for name, value in line.items() if name not in _PLACED},
    }


def _cut(line: Line) -> dict[str, Any]:
    return _span(line) | {
        "supervisions": [_supervision(line)],
        "recording": _recording(line),
        "type": "MonoCut",
    }
