import io
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from pathlib import Path

from karawan.publishing.formats.base import Clip, Format
from karawan.publishing.manifest import FIELD_TYPES, About, File, Line
from karawan.releases.models import Split, Subset

# A shard is built in memory.
SHARD_BYTES = 20_000_000
ROWS_PER_GROUP = 50

_DTYPES = {str: "string", int: "int64", float: "float64", bool: "bool"}
_COLUMNS = {name: _DTYPES[kind] for name, kind in FIELD_TYPES.items() if name != "audio_filepath"}


class HuggingFace(Format):
    """Parquet shards with the audio inside them, and a configuration for each subset."""

    packs_audio = True
    usage = """\
import io, os, datasets, soundfile

data = datasets.load_dataset(os.getcwd(), "{subset}", split="{split}")
# `datasets` decodes audio with torchcodec. This way needs only soundfile.
data = data.cast_column("audio", datasets.Audio(decode=False))
samples, rate = soundfile.read(io.BytesIO(data[0]["audio"]["bytes"]))"""

    def audio(self, clips: Iterable[Clip]) -> Iterator[File]:
        for (subset, split), part in groupby(clips, lambda clip: (clip[0]["subset"], clip[0]["split"])):
            # Each shard goes on taking clips from `part` until it is full.
            for number, first in enumerate(part):
                yield File.of(f"data/{subset}/{split}-{number:05}.parquet", _shard(chain([first], part)))  # noqa: B031

    def repacked(self, folder: Path, lines: Sequence[Line]) -> Iterator[File]:
        import pyarrow.parquet

        kept = {line["id"]: line for line in lines}
        return self.audio(
            (kept[row["id"]], row["audio"]["bytes"])
            for shard in sorted(folder.glob("data/*/*.parquet"))
            for row in pyarrow.parquet.read_table(shard, columns=["id", "audio"]).to_pylist()
            if row["id"] in kept
        )

    def front_matter(self, about: About, lines: Sequence[Line]) -> str:
        splits = defaultdict(set)
        for line in lines:
            splits[line["subset"]].add(line["split"])
        configs = [
            {
                "config_name": subset,
                "default": number == 0,
                "data_files": [
                    {"split": split, "path": f"data/{subset}/{split}-*.parquet"}
                    for split in Split
                    if split in splits[subset]
                ],
            }
            for number, subset in enumerate(filter(splits.__contains__, Subset))
        ]
        card = {
            "pretty_name": f"{about.title} {about.version}",
            "license": about.licence.lower(),
            "language": ["ar"],
            "task_categories": ["automatic-speech-recognition"],
            "configs": configs,
        }
        # JSON values are YAML too.
        fields = "".join(f"{name}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in card.items())
        return f"---\n{fields}---\n\n"


def _shard(clips: Iterator[Clip]) -> bytes:
    import pyarrow as pa
    import pyarrow.parquet

    features = {name: {"_type": "Value", "dtype": dtype} for name, dtype in _COLUMNS.items()}
    schema = pa.schema(
        [("audio", pa.struct([("bytes", pa.binary()), ("path", pa.string())])), *_COLUMNS.items()],
        metadata={
            "huggingface": json.dumps({"info": {"features": {"audio": {"_type": "Audio"}, **features}}})
        },
    )
    file = io.BytesIO()
    # FLAC does not compress further, and statistics over its bytes serve nobody.
    plain = {"compression": "none", "use_dictionary": False, "write_statistics": False}
    with pyarrow.parquet.ParquetWriter(file, schema, **plain) as writer:
        while file.tell() < SHARD_BYTES and (group := list(islice(clips, ROWS_PER_GROUP))):
            rows = [
                {**line, "audio": {"bytes": flac, "path": line["audio_filepath"]}} for line, flac in group
            ]
            writer.write_table(pa.Table.from_pylist(rows, schema))
    return file.getvalue()
