from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from karawan.publishing.formats.base import Format, one_line, parts
from karawan.publishing.manifest import File, Line

_GENDERS: dict[str | None, str] = {"female": "f", "male": "m"}


class Kaldi(Format):
    """A data directory for each part. Kaldi reads only WAV, so `wav.scp` pipes through `flac`."""

    usage = """\
# Kaldi's own scripts take the same directory, and need `flac` on the PATH.
from lhotse.kaldi import load_kaldi_data_dir

recordings, supervisions, _ = load_kaldi_data_dir("data/{subset}_{split}", sampling_rate={sampling_rate})"""

    def index(self, lines: Sequence[Line]) -> Iterator[File]:
        for name, part in parts(lines).items():
            for table, rows in _tables(part).items():
                yield File.of(f"data/{name}/{table}", "".join(f"{key} {rows[key]}\n" for key in sorted(rows)))


def _tables(lines: Sequence[Line]) -> dict[str, Mapping[str, object]]:
    # With the speaker's id in front, utterances and speakers sort alike, as Kaldi demands.
    utterances = {f"{line['speaker_id']}-{line['id']}": line for line in lines}
    by_speaker = defaultdict(list)
    for key in sorted(utterances):
        by_speaker[utterances[key]["speaker_id"]].append(key)
    durations = {key: line["duration"] for key, line in utterances.items()}
    tables: dict[str, Mapping[str, object]] = {
        "wav.scp": {key: f"flac -c -d -s {line['audio_filepath']} |" for key, line in utterances.items()},
        "text": {key: one_line(line["text"]) for key, line in utterances.items()},
        "utt2spk": {key: line["speaker_id"] for key, line in utterances.items()},
        "spk2utt": {speaker: " ".join(keys) for speaker, keys in by_speaker.items()},
        "utt2dur": durations,
        "reco2dur": durations,
    }
    genders = {line["speaker_id"]: _GENDERS.get(line["gender"]) for line in lines}
    if all(genders.values()):
        tables["spk2gender"] = genders
    return tables
