import re
from importlib.resources import files
from pathlib import Path

from babel.messages import pofile
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir

from karawan.errors import UserError

KEYWORDS = DEFAULT_KEYWORDS | {kind.__name__: None for kind in UserError.__subclasses__()}
SOURCES = [("**.py", "python"), ("**.html", "jinja2")]


def marked():
    """Return each message that the code and the templates mark, with a place where it stands."""
    return {
        message if isinstance(message, str) else message[0]: f"{name}:{line}"
        for package in ("karawan", "karawan_frontend")
        for name, line, message, *_ in extract_from_dir(str(files(package)), SOURCES, keywords=KEYWORDS)
    }


def entries():
    for path in sorted(Path(str(files("karawan_frontend")), "locales", "ar").glob("*.po")):
        with path.open("rb") as file:
            for entry in pofile.read_po(file):
                if entry.id:
                    forms = entry.string if entry.pluralizable else (entry.string,)
                    yield path.name, entry.id[0] if entry.pluralizable else entry.id, forms


def test_every_message_is_in_arabic():
    translated = {message for _file, message, forms in entries() if all(forms)}
    missing = [f"{place}  {message}" for message, place in marked().items() if message not in translated]
    assert not missing, "\n".join(missing)


def test_every_entry_is_used_and_stands_once():
    unclaimed, spare = marked(), []
    for file, message, _forms in entries():
        if not unclaimed.pop(message, None):
            spare.append(f"{file}  {message}")
    assert not spare, "\n".join(spare)


def test_translations_keep_their_fields():
    for _file, message, forms in entries():
        assert set(re.findall(r"%\(\w+\)", forms[-1])) == set(re.findall(r"%\(\w+\)", message)), message
