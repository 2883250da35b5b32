from collections.abc import Iterable, Iterator, Sequence

from karawan.publishing.formats.base import Format, one_line
from karawan.publishing.manifest import File, Line
from karawan.recordings.files import checksum
from karawan.releases.models import Split, Subset

_COLUMNS = (
    "client_id",
    "path",
    "sentence_id",
    "sentence",
    "sentence_domain",
    "up_votes",
    "down_votes",
    "age",
    "gender",
    "accents",
    "variant",
    "locale",
    "segment",
)
# Common Voice's own spellings.
_AGES: dict[str | None, str] = {"forties": "fourties", "sixty_plus": "sixties"}
_GENDERS: dict[str | None, str] = {"female": "female_feminine", "male": "male_masculine"}


class CommonVoice(Format):
    """Tab-separated with no quoting. The noise set is `invalidated.tsv`, and the clips stay FLAC."""

    audio_folder = "clips"
    usage = """\
import csv

with open("validated.tsv", encoding="utf-8", newline="") as file:
    rows = list(csv.DictReader(file, delimiter="\\t", quoting=csv.QUOTE_NONE))"""

    def index(self, lines: Sequence[Line]) -> Iterator[File]:
        accepted = [line for line in lines if line["subset"] is not Subset.NOISE]
        tables = {split.value: [line for line in accepted if line["split"] is split] for split in Split}
        tables["validated"] = accepted
        tables["invalidated"] = [line for line in lines if line["subset"] is Subset.NOISE]
        for name, part in tables.items():
            yield _tsv(name, [_COLUMNS, *map(_row, part)])
        durations = ((_clip(line), str(round(1000 * line["duration"]))) for line in lines)
        yield _tsv("clip_durations", [("clip", "duration[ms]"), *durations])


def _tsv(name: str, rows: Iterable[Sequence[str | None]]) -> File:
    text = "".join("\t".join(one_line(cell or "") for cell in row) + "\n" for row in rows)
    return File.of(f"{name}.tsv", text)


def _clip(line: Line) -> str:
    return line["audio_filepath"].rpartition("/")[2]


def _row(line: Line) -> Sequence[str | None]:
    # A release keeps the outcome of review and not its votes, so the outcome stands as one vote.
    votes = ("0", "1") if line["subset"] is Subset.NOISE else ("1", "0")
    sentence = (checksum(line["text"].encode()), line["text"], line["domain"])
    speaker = (_AGES.get(line["age_group"], line["age_group"]), _GENDERS.get(line["gender"]), line["dialect"])
    return (line["speaker_id"], _clip(line), *sentence, *votes, *speaker, line["variety"], "ar", None)
