"""The audio that a manifest's lines point to."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from karawan.errors import Invalid
from karawan.evaluation import manifests

if TYPE_CHECKING:
    from karawan.audio.decoding import Sound

# Only for putting files of unstated length in order: 16 kHz at 16 bits.
_BYTES_PER_SECOND = 32_000


@dataclass(frozen=True)
class Segment:
    line: manifests.Line
    path: Path

    @property
    def seconds(self) -> float:
        stated = self.line.seconds("duration")
        return stated or (self.path.stat().st_size / _BYTES_PER_SECOND if self.path.is_file() else 0)

    def sound(self) -> "Sound":
        """Decode the file at 16 kHz. A line with an `offset` means only `duration` seconds from there."""
        if not self.path.is_file():
            raise Invalid("The audio file is missing.")
        from karawan.audio import conversion, decoding

        sound = decoding.decode(decoding.read(self.path))
        if (offset := self.line.seconds("offset")) is not None:
            duration = self.line.seconds("duration")
            end_ms = round(1000 * (offset + duration)) if duration else None
            sound = conversion.trimmed(sound, round(1000 * offset), end_ms)
            if not len(sound.samples):
                raise Invalid("The offset lies past the end of the audio.")
        return conversion.resampled(sound)

    def flac(self) -> bytes:
        from karawan.audio import conversion

        return conversion.to_flac(self.sound())


def read(manifest: Path, data_folder: Path | None = None) -> list[Segment]:
    """Relative paths, and `{data_folder}`, start from `data_folder` or else from the manifest's folder."""
    folder = (data_folder or manifest.parent).resolve()
    return [
        Segment(line, folder / line.text("audio_filepath").replace("{data_folder}", ".").replace("\\", "/"))
        for line in manifests.lines(manifests.read(manifest))
    ]
