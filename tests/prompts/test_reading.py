import io
import json
import zipfile
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from karawan.errors import Invalid, TooLarge, UserError
from karawan.prompts import screening
from karawan.prompts.reading import files, source
from karawan.prompts.reading.source import ColumnNeeded
from tests.support import needs

A, B, C = SENTENCES = ["الجو حلو اليوم", "رحت السوق، واشتريت خضار", "متى ترجع من الشغل؟"]


def read(content, name, column=None):
    return files.read(io.BytesIO(content.encode() if isinstance(content, str) else content), name, column)


def prompts(*arguments):
    return [line.text for line in screening.screen(read(*arguments), "dialect") if line.is_new]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbook(*sheets):
    """Each sheet maps cells such as "B2" to their text."""
    numbers = range(1, len(sheets) + 1)
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = "".join(f'<sheet name="s{n}" sheetId="{n}" r:id="r{n}"/>' for n in numbers)
    links = "".join(
        f'<Relationship Id="r{n}" Type="{office}/worksheet" Target="worksheets/sheet{n}.xml"/>'
        for n in numbers
    )
    members = {
        "_rels/.rels": (
            f'<Relationships><Relationship Id="r" Type="{office}/officeDocument" Target="xl/workbook.xml"/>'
            "</Relationships>"
        ),
        "xl/workbook.xml": f'<workbook xmlns:r="{office}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    for n, cells in zip(numbers, sheets, strict=True):
        row = "".join(
            f'<c r="{at}" t="inlineStr"><is><t>{escape(text)}</t></is></c>' for at, text in cells.items()
        )
        members[f"xl/worksheets/sheet{n}.xml"] = (
            f"<worksheet><sheetData><row>{row}</row></sheetData></worksheet>"
        )
    return zipped(members)


TABLE = f"id,text,note\n1,{A},x\n2,{B},y\n3,{C},z\n"
COMMA = B.replace("،", ",")
SAVED_AS = {
    "plain.txt": f"{A}\r\n\r\n{B}\r{C}",
    "bom.csv": TABLE.encode("utf-8-sig"),
    "utf16.csv": TABLE.encode("utf-16"),
    "windows.csv": TABLE.encode("cp1256"),
    "unicode-text.txt": TABLE.replace(",", "\t").encode("utf-16"),
    "semicolons.CSV": "sep=;\n" + TABLE.replace(",", ";"),
    "title.csv": "جمل الفريق المصري,,\n,,\n" + TABLE.replace("\n", "\n,,\n\n"),
    "title-like-a-header.csv": "Sentences,,\n" + TABLE,
    "arabic-header.tsv": f"الرقم\t الجُملة \n1\t{A}\n2\t{B}\n3\t{C}",
    "upper.csv": f"PROMPT\n{A}\n{COMMA}\n{C}",
    "no-header.csv": f'{A}\n"{COMMA}"\n{C}',
    "title-and-one-column.csv": f"جمل الفريق المصري\n\ntext\n{A}\n{B}\n{C}",
    "open-quote.csv": f'id,text,note\n1,"{A},x\n2,{B},y\n3,{C},z',
    "two-stray-quotes.csv": f'id,text,note\n1,"{A},x\n2,{B},y\n3,{C}",z',
    "stray-quotes-in-one-column.csv": f'text\n"{A}\n{B}\n{C}"',
    "open-quote-and-comma.csv": f'text,note\n{A},x\n"{COMMA},y\n"{C}",z',
    "unquoted-comma.csv": f"id,text\n1,{A}\n2,{COMMA}\n3,{C}",
    "line-break-in-cell.csv": TABLE.replace(A, '"الجو حلو\nاليوم"'),
    "list.json": json.dumps(SENTENCES),
    "records.json": json.dumps({"data": [{"id": 1, "Sentence": each} for each in SENTENCES]}, indent=1),
    "columns.json": json.dumps({"id": [1, 2, 3], "text": SENTENCES}),
    "lines.jsonl": "\n\n".join(json.dumps({"text": each}) for each in [*SENTENCES, None]),
    "lines.json": "\n".join(json.dumps({"النص": each}) for each in SENTENCES),
    "book.xlsx": workbook(
        {"A1": "ملاحظات عن الملف"},
        {"B1": "جمل الفريق المصري", "B3": "id", "C3": "Text", "B4": "1", "C4": A, "B6": "2", "C6": B},
        {"A1": "text", "A2": C},
    ),
    "folder.zip": zipped({"a/lines.csv": TABLE, "a/photo.jpg": "x", "__MACOSX/a/._lines.csv": "x"}),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_file_as_people_save_it_gives_the_same_prompts(name):
    assert prompts(SAVED_AS[name], name) == SENTENCES


def test_a_sentence_that_looks_like_a_header_does_not_make_text_a_table():
    assert prompts(f"{A}\n{B}\nربع, نص, تلت\nالنص\n{C}", "a.txt") == [A, B, "ربع، نص، تلت", C]


@pytest.mark.parametrize(
    ("name", "content", "columns"),
    [
        ("a.csv", "جمل الفريق المصري\n" + TABLE.replace("text", "tweet"), ["id", "tweet", "note"]),
        ("a.json", json.dumps([{"id": 1, "tweet": each} for each in SENTENCES]), ["id", "tweet"]),
        ("a.csv", TABLE.replace("note", "prompt"), ["id", "text", "prompt"]),
        ("no-header.csv", f"1;{A}\n2;{B}\n3;{C}", ["1", A]),
    ],
)
def test_an_unclear_column_is_asked_for_by_name(name, content, columns):
    with pytest.raises(ColumnNeeded, match=columns[1]) as asked:
        read(content, name)
    assert asked.value.columns == columns
    assert prompts(content, name, columns[1]) == SENTENCES


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "\n \n", "no sentences"),
        ("a.csv", "text\n", "no sentences"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" * 9, "not a text file"),
        ("a.csv", f"text,note\n{A},x\n{COMMA},y", "Line 3 has more cells"),
        ("a.json", '[{"text": "a"},', "not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n{"text": ', "Line 2 is not valid JSON"),
        ("a.json", "[" * 201 + "1" + "]" * 201 + " ", "recursion limit|a list or an object"),
        ("a.json", "[" * 10**6, "recursion limit"),
        ("a.zip", zipped({"a.txt": A})[:40], "cannot be opened"),
        ("a.zip", zipped({"a.txt": A, "b.txt": B}), "it has 2"),
        ("a.zip", zipped({"a.zip": zipped({"a.txt": A})}), "it has 0"),
        ("a.zip", zipped({"a.txt": A}, zipfile.ZIP_BZIP2), "unusual compression"),
        ("a.docx", zipped({"word/document.xml": A}), "Save it as text"),
        ("a.xlsx", zipped({"xl/workbook.xml": "<"}), "workbook cannot be opened"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(Invalid, match=cause):
        read(content, name)


def test_limits_hold_for_what_an_archive_unpacks_to(monkeypatch):
    with pytest.raises(TooLarge, match="cells"):
        read(workbook({"A1": "text", "Z1000000": A}), "a.xlsx")
    monkeypatch.setattr(source, "MAX_LINES", 2)
    with pytest.raises(TooLarge, match="lines"):
        read("\n".join(SENTENCES), "a.txt")
    monkeypatch.setattr(source, "MAX_TEXT_BYTES", 10_000)
    for content in (zipped({"_chat.txt": " " * 10_001}), workbook({"A1": "text", "A2": " " * 10_001})):
        with pytest.raises(TooLarge, match="MB"):
            read(content, "a.zip")


STAMPS = {
    "android": "9/21/26, 9:47\u202fPM - ",
    "android-24h": "15.03.2024, 09:05 - ",
    "android-arabic": "\u200f٢٢\u200f/٤\u200f/٢٠٢٥، ١:١٥ ص - ",
    "ios": "[14/03/2025, 20:11:00] ",
    "ios-arabic": "[\u200f١٨\u200f/٣\u200f/٢٠٢٢، ٢:٥٦:٠٠\xa0م] ",
    "through-a-spreadsheet": '"15/03/2024";" 09:05\xa0-\xa0',
    "web": "[9:47 PM, 9/21/2026] ",
}
CHAT = f"""\
@@الرسائل والمكالمات مشفرة تمامًا بين الطرفين، ولا يقرؤها أحد
@@عائلة الشغل: \u200fأنشأت نادية سليمان المجموعة
@@نادية سليمان changed the subject to "رحلة: يوم الجمعة القادم"
@@نادية سليمان: \u200f{A} يا عبد الله
@@عبدالله: <تم استبعاد الوسائط>
@@\u202a+966 55 000 0000\u202c: {B} <تم تعديل هذه الرسالة>
ناديه {C} @\u2068~فريدة حسن\u2069
\u200f@@~ عبدالله: \u200fلم يتم إدراج الصورة
@@عبد الله: تم حذف هذه الرسالة
@@عبد الله: مكالمة صوتية فائتة
@@عبد الله: صورة الرحلة الأخيرة.jpg (الملف مرفق)
@@عبد الله: رقمي الجديد هو 055 000 0000 احفظوه
"""


@pytest.mark.parametrize("layout", STAMPS)
@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_whatsapp_export_gives_what_was_said_and_no_names(layout, is_zipped):
    text = CHAT.replace("@@", STAMPS[layout]).replace("\n", "\r\n")
    chat = read(zipped({"_chat.txt": text, "notes.txt": A}) if is_zipped else text, "export")
    lines = screening.screen(chat, "dialect")
    assert chat.is_chat
    assert [line.text for line in lines if line.is_new] == SENTENCES
    for private in ("نادي", "سليمان", "عبد", "فريدة", "000"):
        assert private not in repr(lines)


def test_a_sender_with_a_nickname_in_quotation_marks_is_no_notice():
    chat = read(f'{STAMPS["android"]}خالد "الزعيم": {A} يا خالد', "a.txt")
    assert chat.is_chat
    assert [line.text for line in screening.screen(chat, "dialect")] == [A]


def test_a_lone_record_is_not_taken_for_the_list_in_it():
    assert prompts(json.dumps({"text": A, "tags": ["طقس اليوم"]}), "a.jsonl") == [A]


def test_a_name_goes_with_its_prefix_and_leaves_other_words():
    said = "قلت لعلي إن الكتاب على المكتب والله أعلم"
    (line,) = screening.screen(read(f"{STAMPS['ios']}علي عبد الله: {said}", "a.txt"), "dialect")
    assert line.text == "قلت إن الكتاب على المكتب والله أعلم"


@pytest.mark.parametrize(
    ("sender", "written"),
    [
        ("أسماء", "اسما"),
        ("آمنة", "ءامنه"),
        ("رؤوف", "رءوف"),
        ("رءوف", "رئوف"),
        ("عائشة", "عَايْشَه"),
        ("رانية", "رانيا"),
        ("رانيا", "لرانية"),
        ("خَالِد", "خالداً"),
        ("أحمد", "يااحمد"),
        ("علي", "يا على"),
        ("هناء", "يا هنا"),
    ],
)
def test_a_name_goes_in_any_spelling(sender, written):
    assert prompts(f"{STAMPS['ios']}{sender}: الكتاب هنا على المكتب {written}", "a.txt") == [
        "الكتاب هنا على المكتب"
    ]


@pytest.mark.parametrize("whole_account", [False, True])
def test_a_telegram_export_gives_what_was_said_and_no_names(whole_account):
    mention = {"type": "mention_name", "text": "فريدة"}
    chat = {
        "messages": [
            {"type": "service", "actor": "نادية", "text": "انضمت إلى المجموعة اليوم"},
            {"type": "message", "from": "سليمان", "text": f"{A} يا نادية\n{B}"},
            {"type": "message", "from": None, "text": [mention, " متى ", {"type": "bold", "text": C[4:]}]},
            {"type": "message", "from": "نادية", "text": "", "photo": "(File not included.)"},
        ]
    }
    content = json.dumps({"chats": {"list": [chat]}} if whole_account else chat)
    assert read(content, "result.json").is_chat
    assert prompts(content, "result.json") == SENTENCES


def test_the_public_samples_are_read():
    for path in needs.shared("chats").glob("[tw]*"):
        chat = read(path.read_bytes(), path.name)
        assert chat.is_chat, path.name
        assert not any(name in repr(chat.lines) for name in ("John", "Author", "Loris"))
    assert len(read(needs.shared("text/news-topics.tsv").read_bytes(), "a.tsv").lines) == 1597


names = st.text("جحدرزسشصطعغ", min_size=3, max_size=6)
scraps = st.lists(st.sampled_from([*STAMPS.values(), *'\n:<>@",;\t\u200f', "text", A]) | st.text(max_size=3))


@given(names, st.sampled_from(list(STAMPS.values())), scraps)
def test_a_senders_name_never_comes_through(name, stamp, pieces):
    chat = read(
        f"{stamp}{name}: قال {name} كلاما\n{stamp}{name}: {name} {''.join(pieces)}".replace("\0", ""), ""
    )
    assert not any(name in text.split() for _number, text in chat.lines if text)


json_values = st.recursive(
    st.none() | st.integers() | st.sampled_from([A, "service", "mention_name"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["messages", "chats", "list", "text", "from", "type"]), inner)
    ),
)


@given(
    scraps.map("".join)
    | json_values.map(json.dumps)
    | json_values.map(lambda value: json.dumps({"messages": [{"from": value, "text": value}, value]})),
    st.sampled_from(["a.txt", "a.csv", "a.json"]),
)
def test_any_content_is_read_or_refused_in_words(content, name):
    try:
        found = read(content, name)
    except UserError:
        return
    assert len(screening.screen(found, "dialect")) == len(found.lines) > 0


@pytest.mark.parametrize(("sender", "said"), [("هدى", "هدا الشي حلو كتير"), ("لؤي", "جيب لي معك خبز")])
def test_an_everyday_word_that_resembles_a_name_stays(sender, said):
    assert prompts(f"{STAMPS['ios']}{sender}: {said}", "a.txt") == [said]
