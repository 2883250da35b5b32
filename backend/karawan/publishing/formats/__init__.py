"""The layouts that a release can be exported in. Each is a small writer over the same lines."""

from karawan.errors import Invalid
from karawan.publishing.formats.base import Format
from karawan.publishing.formats.common_voice import CommonVoice
from karawan.publishing.formats.huggingface import HuggingFace
from karawan.publishing.formats.kaldi import Kaldi
from karawan.publishing.formats.lhotse import Lhotse
from karawan.publishing.formats.nemo import Nemo

DEFAULT = "karawan"

FORMATS = {
    DEFAULT: Format(),
    "huggingface": HuggingFace(),
    "lhotse": Lhotse(),
    "nemo": Nemo(),
    "kaldi": Kaldi(),
    "common-voice": CommonVoice(),
}


def get(name: str) -> Format:
    if name not in FORMATS:
        raise Invalid(
            "There is no format %(name)s. The formats are: %(names)s.", name=name, names=", ".join(FORMATS)
        )
    return FORMATS[name]
