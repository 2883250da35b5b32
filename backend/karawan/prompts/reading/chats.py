"""WhatsApp and Telegram exports. Only what people wrote comes out, and without the senders' names."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from karawan.prompts.reading.names import STAND_IN, Names
from karawan.prompts.reading.source import RawLine, Source

_MARK = "[\u200e\u200f\u061c\u202a-\u202e\ufeff]"
_GAP = f"(?:{_MARK}|[ \xa0\u202f]){{0,4}}"
_DATE = rf"\d{{1,4}}(?:{_GAP}[-./]{_GAP}\d{{1,4}}){{1,2}}"
_TIME = rf"\d\d?(?:[:.]\d\d){{1,2}}{_GAP}(?:[صم]|صباح\S\S|مساء\S?|[AaPp]\.?{_GAP}[Mm]\.?)?"
# A spreadsheet parts the date from the time in its own way. Text copied from WhatsApp Web has the time first.
_COMMA = '"?[,،;\t]?"?'
_WHEN = f"(?:{_DATE}{_GAP}{_COMMA}{_GAP}{_TIME}|{_TIME}[,،]{_GAP}{_DATE})"
_STAMP = rf'"?{_GAP}(?:\[{_GAP}{_WHEN}{_GAP}\]|{_WHEN}{_GAP}[-–]\s)'
# A notice such as `changed the subject to "a: b"` has a colon too, but inside its quotation marks.
_SENDER = '((?:[^:"“«\n]|["“«][^:"“”«»\n]{1,40}["”»]){1,80}):'

_HEADER = re.compile(f"{_STAMP}(?:{_SENDER} ?)?")
_ANY_MESSAGE = re.compile(rf"\n(?=.{{0,6}}\d){_STAMP}{_SENDER}")
_ATTACHMENT = re.compile(
    r"<[^<>]*>|(?:image|audio|video|sticker|GIF|document|Contact card) omitted|لم يتم (?:إدراج|تضمين) .*"
)
_NOTICE = re.compile(
    r"\((?:file attached|الملف مرفق|ملف مرفق)\)|\.vcf\b"
    r"|^\W*(?:(?:This message was deleted|You deleted this message|Missed (?:voice|video) call|null"
    r"|تم حذف هذه الرسالة|لقد حذفت هذه الرسالة|مكالمة (?:صوتية|فيديو) فائتة)|POLL:|OPTION:|(?:الخيار|خيار):)"
)
# iOS files these under a name, as if they were messages, most with a direction mark before them.
_EVENT = re.compile(
    rf".*(?:end-to-end encrypt|المكالمات مشفرة)"
    rf"|{_MARK}.*\b(?:added|left|removed|joined|created|changed|call|admin|is a contact"
    r"|أضاف|أضافت|أضفت|إضافتك|غادر|غادرت|أزال|أزالت|انضم|انضمت|أنشأ|أنشأت|أنشأتَ|غيّر|غيّرت|مكالمة|رمز الأمان)\b"
)
_TAGGED_CONTACT = re.compile("@\u2068[^\u2068\u2069]*\u2069")


def is_whatsapp(text: str) -> bool:
    """One message anywhere is enough: to take a chat for plain text would publish its names."""
    return _ANY_MESSAGE.search(f"\n{text}") is not None


def whatsapp(text: str) -> Source:
    senders: set[str] = set()
    lines: list[RawLine] = []
    in_notice = False
    for number, line in enumerate(text.split("\n"), 1):
        if header := _HEADER.match(line):
            line = line[header.end() :]
            in_notice = header[1] is None or bool(_EVENT.match(line))
            if not in_notice:
                senders.add(header[1])
        elif in_notice or not line.strip():
            continue
        said = _TAGGED_CONTACT.sub(STAND_IN, _ATTACHMENT.sub("", line))
        is_speech = not in_notice and not _NOTICE.search(line) and any(map(str.isalnum, said))
        lines.append((number, said if is_speech else None))
    return _without_names(lines, senders)


def telegram(document: Any) -> Source | None:
    """Read the export of one chat or of a whole account. Return None for any other JSON."""
    chats = [document, *_objects(_field(document, "chats"), "list")]
    messages = [message for chat in chats for message in _objects(chat, "messages")]
    if not any(key in message for message in messages for key in ("from", "from_id", "actor")):
        return None
    people = [message.get(key) for message in messages for key in ("from", "actor", "forwarded_from")]
    people += [chat.get("name") for chat in chats if chat.get("type") == "personal_chat"]
    lines = (line for number, message in enumerate(messages, 1) for line in _lines_of(number, message))
    return _without_names(lines, {name for name in people if isinstance(name, str)})


def _field(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, dict) else None


def _objects(value: Any, name: str) -> list[dict[str, Any]]:
    items = _field(value, name)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _lines_of(number: int, message: dict[str, Any]) -> Iterator[RawLine]:
    body = message.get("text")
    pieces = [
        STAND_IN if _field(piece, "type") == "mention_name" else _field(piece, "text") or piece
        for piece in (body if isinstance(body, list) else [body])
    ]
    text = "".join(piece for piece in pieces if isinstance(piece, str))
    if message.get("type") == "service" or not text.strip():
        yield number, None
    else:
        yield from ((number, line) for line in text.split("\n"))


def _without_names(lines: Iterable[RawLine], senders: Iterable[str]) -> Source:
    names = Names(senders)
    return Source.of(((number, text and names.hide(text)) for number, text in lines), is_chat=True)
