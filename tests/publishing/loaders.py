"""Load exports with the tools that researchers use, and print what each saw. Runs in their environment."""

import io
import json
import os
import re
import sys
from pathlib import Path

import datasets
import lhotse
import mlcroissant
import soundfile
from lhotse.kaldi import load_kaldi_data_dir


def huggingface():
    for subset in datasets.get_dataset_config_names(str(Path.cwd())):
        for split, data in datasets.load_dataset(str(Path.cwd()), subset).items():
            assert isinstance(data.features["audio"], datasets.Audio)
            for row in data.cast_column("audio", datasets.Audio(decode=False)):
                samples, _rate = soundfile.read(io.BytesIO(row["audio"]["bytes"]))
                yield row["id"], f"{subset}_{split}", row["text"], len(samples)


def lhotse_cuts():
    for path in Path().glob("cuts_*.jsonl"):
        part = path.stem.removeprefix("cuts_")
        lhotse.validate_recordings_and_supervisions(
            *(lhotse.load_manifest(f"{kind}_{part}.jsonl") for kind in ("recordings", "supervisions")),
            read_data=True,
        )
        for cut in lhotse.load_manifest(path):
            lhotse.validate(cut, read_data=True)
            yield cut.id, part, cut.supervisions[0].text, cut.load_audio().shape[1]


def kaldi():
    for path in Path("data").iterdir():
        recordings, supervisions, _features = load_kaldi_data_dir(path, sampling_rate=16_000)
        for each in supervisions:
            samples = recordings[each.recording_id].num_samples
            yield each.id.removeprefix(f"{each.speaker}-"), path.name, each.text, samples


def croissant():
    for record in mlcroissant.Dataset("croissant.json").records("recordings"):
        row = {
            name.removeprefix("recordings/"): value.decode() if isinstance(value, bytes) else value
            for name, value in record.items()
        }
        yield row["id"], f"{row['subset']}_{row['split']}", row["text"], row["num_samples"]


seen = {}
for folder in sorted(Path(sys.argv[1]).iterdir()):
    os.chdir(folder)
    exec(re.search(r"```python\n(.*?)```", Path("README.md").read_text(), re.DOTALL)[1], {})
    load = {"huggingface": huggingface, "lhotse": lhotse_cuts, "kaldi": kaldi}.get(folder.name, croissant)
    seen[folder.name] = sorted(load())
print(json.dumps(seen))
