"""Read a Word document's text as it stands with its tracked changes accepted."""

import re
from typing import NamedTuple

from emendo.formats.docx.archive import Archive, Element, beside, local_name
from emendo.formats.docx.styles import Styles, is_fixed_width, is_on, setting
from emendo.text.passage import PLACEHOLDER

XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011"}
_OBJECTS = {"oMath", "oMathPara", "sym", "object", "pgNum"}
_DRAWINGS = {"drawing", "pict"}
_UNSEEN = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "sdtPr", "tblPr", "tcPr", "sectPr"}
_FILLED_IN = {"citation", "bibliography", "docPartObj", "dataBinding", "showingPlcHdr", "date"}
_FILLED_IN |= {"dropDownList", "comboBox", "checkbox"}
_CITATION_TAG = re.compile("citation|citavi|bibliography", re.IGNORECASE)
_UNPRINTED = re.compile(r"\s*(?:XE|TC|TA|RD|SET)\b")  # fields such as an entry for the index
_LINE_ENDS = str.maketrans("\r\n", "  ")  # in a text element, they are only white space


class Piece(NamedTuple):
    """A text element that may be edited, and where its text stands."""

    start: int
    end: int
    element: Element
    part: str


class Paragraph(NamedTuple):
    start: int
    end: int
    kind: str


def text_of(element: Element) -> str:
    """Word drops the white space at each end, unless it is told not to."""
    text = element.text or ""
    told = (one.get(XML_SPACE) for one in (element, element.getroottree().getroot()))
    return text if "preserve" in told else text.strip(" \t\r\n")


class Reading:
    """`text` has a line for each paragraph. `prose` is as long, with what is left alone masked."""

    def __init__(self, archive: Archive) -> None:
        self.pieces: list[Piece] = []
        self.paragraphs: list[Paragraph] = []
        self._styles = Styles(archive.styles)
        self._texts: list[tuple[str, bool]] = []
        self._length = self._paragraph_start = self._field_start = 0
        self._instruction = ""
        body = next(iter(archive.stories.values()))
        in_code_font = sum(map(is_fixed_width, body.iter("{*}rPr")))
        self._font_means_code = 2 * in_code_font <= sum(1 for _ in body.iter("{*}r"))
        for self._part, root in archive.stories.items():
            self._fields: list[bool] = []  # for each open field, whether its result has begun
            self._boxes: list[Element] = []
            self._read(root, "paragraph" if root is body else "item", False)
            for box in self._boxes:
                self._read(box, "item", False)
            if self._paragraph_start < self._length:
                self._end_paragraph("item")
        self.text = "".join(text for text, _ in self._texts)
        self.prose = "".join(PLACEHOLDER * len(one) if fixed else one for one, fixed in self._texts)

    def _read(self, parent: Element, kind: str, fixed: bool) -> None:
        for element in parent:
            name = local_name(element)
            if name in _UNSEEN:
                continue
            if name == "p":
                self._read_paragraph(element, kind, fixed)
            elif name == "r":
                properties = element.find("{*}rPr")
                code = self._font_means_code and is_fixed_width(properties)
                own = code or self._styles.kind(properties) == "fixed"
                hidden = is_on(properties, "vanish")
                self._read(element, kind, fixed or own or hidden)
            elif name == "t":
                self._add(text_of(element).translate(_LINE_ENDS), fixed, element)
            elif name in SIGNS:
                self._add(SIGNS[name], False)
            elif name == "fldChar":
                self._mark_field(element.get(beside(element, "fldCharType")))
            elif name == "instrText":
                self._instruction += element.text or ""
            elif name in _OBJECTS or (name == "fldSimple" and element.find(".//{*}t") is None):
                self._add(PLACEHOLDER, True)
            elif name in _DRAWINGS:
                self._add(PLACEHOLDER * (element.find("{*}anchor") is None), True)
                self._boxes += [] if fixed else _outer_boxes(element)
            elif name == "tr":
                if setting(element.find("{*}trPr"), "del") is None:
                    self._read(element, "item", fixed)
            elif name in ("footnote", "endnote"):
                if element.get(beside(element, "type"), "normal") == "normal":  # not a rule
                    self._read(element, kind, fixed)
            elif len(element):
                self._read(element, kind, fixed or _is_generated(element, name))

    def _read_paragraph(self, paragraph: Element, kind: str, fixed: bool) -> None:
        properties = paragraph.find("{*}pPr")
        own = self._styles.kind(properties)
        self._read(paragraph, kind, fixed or own == "fixed")
        mark = None if properties is None else properties.find("{*}rPr")
        if setting(mark, "del") is None and setting(mark, "moveFrom") is None:  # or it runs on
            self._end_paragraph(own if own in ("heading", "item") else kind)

    def _end_paragraph(self, kind: str) -> None:
        self.paragraphs.append(Paragraph(self._paragraph_start, self._length, kind))
        self._texts.append(("\n", False))
        self._paragraph_start = self._length = self._length + 1

    def _mark_field(self, mark: str | None) -> None:
        if mark == "begin":
            if not self._fields:
                self._field_start, self._instruction = self._length, ""
            self._fields.append(False)
        elif self._fields and mark == "separate":
            self._fields[-1] = True
        elif self._fields:
            self._fields.pop()
            if self._length == self._field_start and not _UNPRINTED.match(self._instruction):
                self._add(PLACEHOLDER, True)  # it is not filled in yet

    def _add(self, text: str, fixed: bool, element: Element | None = None) -> None:
        if not text or not all(self._fields):
            return
        fixed = fixed or (element is not None and bool(self._fields))
        if element is not None and not fixed:
            self.pieces.append(Piece(self._length, self._length + len(text), element, self._part))
        self._texts.append((text, fixed))
        self._length += len(text)


def _outer_boxes(drawing: Element) -> list[Element]:
    depth = len(list(drawing.iterancestors("{*}txbxContent")))
    boxes = drawing.iter("{*}txbxContent")
    return [box for box in boxes if len(list(box.iterancestors("{*}txbxContent"))) == depth]


def _is_generated(element: Element, name: str) -> bool:
    """Whether a program fills the element in, or its author has locked it."""
    properties = element.find("{*}sdtPr") if name == "sdt" else None
    if properties is None:
        return name in ("fldSimple", "ruby")
    return (
        not _FILLED_IN.isdisjoint(map(local_name, properties))
        or "contentlocked" in (setting(properties, "lock") or "").lower()
        or bool(_CITATION_TAG.search(setting(properties, "tag") or ""))
    )
