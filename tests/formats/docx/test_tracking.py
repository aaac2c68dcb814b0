"""Word's own markup, with edits made by hand."""

import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from emendo import Edit, InputError
from emendo.formats.docx import WordDocument, archive
from emendo.text.edit import apply_edits

BOLD, ASIAN = "<w:b/>", '<w:rFonts w:hint="eastAsia"/><w:lang w:eastAsia="zh-CN"/>'
RESTYLED = '<w:i/><w:rPrChange w:id="{id}" w:author="Ana"><w:rPr/></w:rPrChange>'


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def by_ana(tag, content):
    return f'<w:{tag} w:id="{{id}}" w:author="Ana">{content}</w:{tag}>'


def field(result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{mark}"/></w:r>' for mark in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>REF a</w:instrText></w:r>{separate}{result}{end}"


def paragraph(*contents):
    first, *rest = f"<w:p>{''.join(contents)}</w:p>".split("{id}")
    return first + "".join(f"{number}{part}" for number, part in enumerate(rest, 1))


def body_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        return etree.fromstring(packed.read("word/Main.xml"))


def author(element):
    return next((value for key, value in element.items() if key.endswith("}author")), None)


def marks(data, without=""):
    """Each character or empty element with its look and its holders, less our `ins` or `del`."""
    found = []
    for element in body_of(data).iter():
        name, above = archive.local_name(element), list(element.iterancestors())
        names = [(archive.local_name(one), author(one)) for one in above]
        if len(element) or name == "rPr" or ("rPr", None) in names or (without, "Emendo") in names:
            continue
        look = [archive.local_name(one) for one in above[0].iterfind("{*}rPr/*")]
        holders = [pair for pair in names if pair[1] != "Emendo"]
        found += [(mark, look, holders) for mark in element.text or [f"<{name}>"]]
    return found


CONTENTS = [
    run("one two "),
    run("银很𠮷", ASIAN),
    run("bold", BOLD),
    run("a &amp; b", RESTYLED),
    by_ana("ins", run("new ") + run("新的", RESTYLED)),
    by_ana("moveTo", run("moved")),
    by_ana("del", "<w:r><w:delText>old</w:delText></w:r>"),
    f"<w:hyperlink>{run('link')}</w:hyperlink>",
    "<w:r><w:t>left</w:t><w:tab/><w:t>mid</w:t><w:lastRenderedPageBreak/><w:t>right</w:t></w:r>",
    "<w:r><w:footnoteReference/></w:r>",
    "<w:commentRangeStart/>",
    field(run("§")),
]


@given(st.lists(st.sampled_from(CONTENTS), max_size=7), st.data())
def test_any_edits_can_be_accepted_or_rejected(pack, contents, data):
    document = WordDocument.from_bytes(pack(paragraph(*contents)))
    text, edits = document.text, []
    places = sorted(data.draw(st.lists(st.integers(0, len(text)), max_size=10)))
    for start, end in zip(places[::2], places[1::2], strict=False):
        new = data.draw(st.sampled_from(["", "行", " <x> ", f"{text[start:end]}s"]))
        taken, beside = set(text[start:end]), set(text[max(start - 1, 0) : end + 1])
        if taken.isdisjoint("§\t\n") and not beside <= set("§\t\n"):
            edits.append(Edit(start, end, new))
    tracked = document.to_bytes(edits)
    assert WordDocument.from_bytes(tracked).text == apply_edits(text, edits)
    assert marks(tracked, without="ins") == marks(document.data)
    root = body_of(tracked)
    ids = root.xpath("//@*[local-name() = 'id']")
    assert len(ids) == len(set(ids))
    assert root.find(".//{*}ins//{*}ins") is root.find(".//{*}del//{*}t") is None


@pytest.mark.parametrize(
    ("contents", "edit", "expected"),
    [
        ([run("去"), run("银很", ASIAN)], Edit(2, 3, "行"), [("行", ["rFonts", "lang"], False)]),
        ([run("感兴", ASIAN), run(".")], Edit(2, 2, "趣"), [("趣", ["rFonts", "lang"], False)]),
        ([run("兴", ASIAN)], Edit(0, 0, "高"), [("高", ["rFonts", "lang"], False)]),
        ([run("a", BOLD), run(" b")], Edit(1, 1, ","), [(",", [], False)]),
        ([run("t", BOLD), run("eh")], Edit(0, 3, "the"), [("h", [], False), ("e", [], False)]),
        ([run("a"), run("e")], Edit(0, 2, "at"), [("a", [], False), ("t", [], False)]),
        ([run("a", RESTYLED)], Edit(0, 1, "I"), [("I", ["i"], False)]),
        ([CONTENTS[7], run("很")], Edit(4, 4, "也"), [("也", [], False)]),
        ([CONTENTS[7]], Edit(0, 1, "L"), [("L", [], True)]),
    ],
)
def test_new_text_takes_the_look_of_its_place(pack, contents, edit, expected):
    tracked = WordDocument.from_bytes(pack(paragraph(*contents))).to_bytes([edit])
    added = [
        (letter, [archive.local_name(one) for one in change.iterfind(".//{*}rPr/*")], linked)
        for change in body_of(tracked).iter("{*}ins")
        for linked in [archive.local_name(change.getparent()) == "hyperlink"]
        for letter in change.findtext(".//{*}t")
    ]
    assert added == expected


STYLES = """<w:style w:styleId="1"><w:name w:val="heading 1"/></w:style>
<w:style w:styleId="own"><w:name w:val="Mine"/><w:basedOn w:val="1"/></w:style>
<w:style w:styleId="loop"><w:name w:val="Loop"/><w:basedOn w:val="loop"/></w:style>
<w:style w:styleId="c"><w:name w:val="HTML Code"/></w:style>"""


@pytest.mark.parametrize(
    "word",
    [
        field(run("recieved")),
        f"<w:fldSimple>{run('recieved')}</w:fldSimple>",
        f"<w:sdt><w:sdtPr><w:citation/></w:sdtPr><w:sdtContent>{run('recieved')}</w:sdtContent></w:sdt>",
        run("recieved", "<w:noProof/>"),
        run("recieved", '<w:rStyle w:val="c"/>'),
        run("recieved", '<w:rFonts w:ascii="Consolas"/>'),
    ],
)
def test_fields_and_code_are_left_alone(pack, corrector, word):
    data = pack(paragraph(run("We "), word, run(" it. It is beautifull.")), STYLES)
    corrected = WordDocument.from_bytes(data).correct(corrector).corrected
    assert corrected == "We recieved it. It is beautiful.\n"


def test_a_field_with_no_text_still_stands_for_some(pack):
    data = pack(paragraph(run("See "), field(""), field("").replace("REF", "XE"), run(".")))
    assert WordDocument.from_bytes(data).text == "See \ufffc.\n"


def test_styles_and_joined_paragraphs_are_understood(pack, corrector):
    def styled(key, text):
        return paragraph(f'<w:pPr><w:pStyle w:val="{key}"/></w:pPr>', run(text))

    joined = paragraph(f"<w:pPr><w:rPr>{by_ana('del', '')}</w:rPr></w:pPr>", run("We reci"))
    typed = paragraph(run("1. It is beautifull, Recieved.", '<w:rFonts w:ascii="Courier"/>')) * 5
    body = styled("own", "the day was long.") + styled("loop", "the day was long.") + joined
    strict = "http://purl.oclc.org/ooxml/wordprocessingml/main"
    document = WordDocument.from_bytes(
        pack(body + paragraph(run("eved it.")) + typed, STYLES, strict)
    )
    edits = document.correct(corrector, keep=iter(["Recieved"])).edits
    lines = WordDocument.from_bytes(document.to_bytes(edits)).text.splitlines()
    assert lines[:4] == [
        "the day was long.",
        "The day was long.",
        "We recieved it.",
        "1. It is beautiful, Recieved.",
    ]


@pytest.mark.parametrize("edit", [Edit(0, 2, "x"), Edit(2, 3, "x"), Edit(0, 1, "\a")])
def test_an_edit_that_cannot_be_tracked_is_refused(pack, edit):
    document = WordDocument.from_bytes(pack(paragraph(run("a"), field(run("b")))))
    with pytest.raises(InputError, match=":1: not changed"):
        document.to_bytes([edit])


def test_an_archive_that_unpacks_past_the_limit_is_refused(command, pack, tmp_path):
    path = tmp_path / "large.docx"
    path.write_bytes(pack(paragraph(run("We recieved it."))))
    with (
        zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as packed,
        packed.open("word/media/blank.bmp", "w") as picture,
    ):
        for _ in range(200):
            picture.write(bytes(1_000_000))
    command("correct", "--in-place", path).assert_refused(path, "over 200 MB")


def test_a_file_that_is_no_word_document_is_one_line(command, pack, tmp_path):
    path, whole = tmp_path / "essay.docx", pack(paragraph(run("Fine.")))
    for data, cause in [
        (b"", "not a .docx"),
        (b"Plain text.", "not a .docx"),
        (whole[:-30], "damaged"),
        (whole.replace(b"_rels/.rels", b"_rels/other"), "not a Word document"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
        (pack("<w:p>"), "line 1"),
        (pack("<w:sdt>" * 300 + "</w:sdt>" * 300), "depth"),
        (pack(paragraph(run("&a;")), before='<!DOCTYPE a [<!ENTITY a "b">]>'), "DTD"),
    ]:
        path.write_bytes(data)
        command("correct", "--in-place", path).assert_refused(path, cause)
        assert path.read_bytes() == data
