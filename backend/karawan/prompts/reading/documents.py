"""JSON and JSON Lines: a list of sentences, a list of records, or a Telegram export."""

from collections.abc import Iterator
from typing import Any

# Unlike the standard parser's, its limit on nesting (200) does not depend on the interpreter.
from pydantic_core import from_json

from karawan import textfiles
from karawan.errors import Invalid
from karawan.prompts.reading import chats, tables
from karawan.prompts.reading.source import Source


def read(text: str, column: str | None) -> Source:
    values = list(_values(text))
    if len(values) == 1:
        document = values[0][1]
        if (chat := chats.telegram(document)) is not None:
            return chat
        values = list(enumerate(_items(document, column), 1))
    names = list({name: None for _number, item in values if isinstance(item, dict) for name in item})
    name = names[tables.position(names, column)] if names else None
    texts = ((number, item.get(name) if isinstance(item, dict) else item) for number, item in values)
    return Source.of((number, _text(number, value)) for number, value in texts)


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Yield the one value of a JSON file, or the value on each line of JSON Lines."""
    try:
        yield 1, from_json(text)
    except ValueError as whole:
        for count, (number, line) in enumerate(textfiles.numbered_lines(text)):
            try:
                yield number, from_json(line)
            except ValueError as error:
                if count == 0:
                    raise Invalid("The file is not valid JSON: %(cause)s", cause=whole) from None
                raise Invalid("Line %(number)s is not valid JSON.", number=number) from error


def _items(document: Any, column: str | None) -> list[Any]:
    """Unwrap `{"data": [...]}` and `{"text": [...], "id": [...]}`. Any other object is one record."""
    if isinstance(document, dict):
        lists = [name for name, value in document.items() if isinstance(value, list)]
        has_sentence = tables.matches([name for name in document if name not in lists], column)
        has_records = any(isinstance(item, dict) for name in lists for item in document[name][:1])
        if lists and (has_records or not has_sentence):
            document = document[lists[0] if len(lists) == 1 else lists[tables.position(lists, column)]]
    return document if isinstance(document, list) else [document]


def _text(number: int, value: Any) -> str:
    if isinstance(value, list | dict):
        raise Invalid("Entry %(number)s holds a list or an object where a sentence should be.", number=number)
    return "" if value is None else str(value)
