"""Write edits into a Word document's XML as tracked changes."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count

from lxml import etree
from rapidfuzz.distance import Postfix, Prefix

from emendo.formats.docx.archive import Archive, Element, beside, local_name
from emendo.formats.docx.reading import XML_SPACE, Piece, Reading, text_of
from emendo.formats.docx.styles import setting
from emendo.text.edit import Edit

_ADDED = ("ins", "moveTo")


class Tracker:
    """Works backwards, so that a text element keeps all that stands before the last cut."""

    def __init__(self, archive: Archive, author: str) -> None:
        self._archive, self._reading = archive, Reading(archive)
        self._starts = [piece.start for piece in self._reading.pieces]
        self._stamp = {"author": author, "date": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"}
        used = {
            one.get(key)
            for root in archive.stories.values()
            for key in [beside(root, "id")]
            for one in root.iter("{*}*")
        }
        self._ids: Iterator[str] = (one for one in map(str, count(1)) if one not in used)

    def track(self, edits: Sequence[Edit]) -> bytes:
        touched: set[Piece] = set()
        for edit in reversed(edits):
            start, end, new = self._narrowed(edit)
            pieces = self._pieces(start, end) if start < end else [self._neighbour(start)]
            main = max(pieces, key=lambda piece: min(piece.end, end) - max(piece.start, start))
            for piece in reversed(pieces):
                first, last = max(start - piece.start, 0), min(end, piece.end) - piece.start
                self._replace(piece.element, first, last, new if piece is main else "")
            touched.update(pieces)
        for piece in touched:
            _prune(piece.element)
        return self._archive.packed({one.part: self._archive.stories[one.part] for one in touched})

    def _pieces(self, start: int, end: int) -> list[Piece]:
        first = max(bisect_right(self._starts, start) - 1, 0)
        near = self._reading.pieces[first : bisect_left(self._starts, end)]
        return [piece for piece in near if piece.end > start]

    def _narrowed(self, edit: Edit) -> tuple[int, int, str]:
        """Whole words are easier to review, but one in mixed formatting changes by the letter."""
        start, end, new = edit.start, edit.end, edit.replacement
        if len({_look(piece.element) for piece in self._pieces(start, end)}) < 2:
            return start, end, new
        old = self._reading.text[start:end]
        before = Prefix.similarity(old, new)
        after = Postfix.similarity(old[before:], new[before:])
        return start + before, end - after, new[before : len(new) - after]

    def _neighbour(self, at: int) -> Piece:
        """An insertion takes the look of the space beside it, and keeps out of links and powers."""

        def unfitness(side: tuple[int, Piece]) -> tuple[bool, bool]:
            position, piece = side
            run = _parent(piece.element)
            raised = setting(run.find("{*}rPr"), "vertAlign") not in (None, "baseline")
            linked = next(run.iterancestors("{*}hyperlink"), None) is not None
            return raised or linked, not self._reading.text[position].isspace()

        sides = [(one, piece) for one in (at - 1, at) for piece in self._pieces(one, one + 1)]
        return min(sides, key=unfitness)[1]

    def _replace(self, element: Element, start: int, end: int, new: str) -> None:
        run, text = _parent(element), text_of(element)
        rest = self._run_like(run, "t", text[end:])
        rest.extend(list(element.itersiblings()))
        if not _is_empty(rest):
            run.addnext(rest)
        element.text = text[:start]
        element.set(XML_SPACE, "preserve")
        last = run
        if start < end:
            last = self._change("del", self._run_like(run, "delText", text[start:end]))
            run.addnext(last)
        if new:
            added = self._run_like(run, "t", new)
            etree.strip_elements(added, "{*}rPrChange")
            self._split_insertion(last).addnext(self._change("ins", added))

    def _run_like(self, model: Element, tag: str, text: str) -> Element:
        run = model.makeelement(model.tag, dict(model.attrib))
        run.extend(map(deepcopy, model.iterchildren("{*}rPr")))
        for change in run.iter("{*}rPrChange"):
            change.set(beside(change, "id"), next(self._ids))
        if text:
            etree.SubElement(run, beside(run, tag), {XML_SPACE: "preserve"}).text = text
        return run

    def _change(self, tag: str, run: Element) -> Element:
        stamp = {"id": next(self._ids), **self._stamp}
        change = run.makeelement(beside(run, tag), {beside(run, k): v for k, v in stamp.items()})
        change.append(run)
        return change

    def _split_insertion(self, last: Element) -> Element:
        """Part an earlier insertion after `last`, since ours may not stand inside it."""
        earlier = _parent(last)
        if local_name(earlier) not in _ADDED:
            return last
        if following := list(last.itersiblings()):
            rest = earlier.makeelement(earlier.tag, dict(earlier.attrib))
            rest.set(beside(rest, "id"), next(self._ids))
            earlier.addnext(rest)
            rest.extend(following)
        return earlier


def _parent(element: Element) -> Element:
    return next(element.iterancestors())


def _look(element: Element) -> tuple[object, ...]:
    run = _parent(element)
    marks = ((one.tag, *one.items()) for own in run.iterchildren("{*}rPr") for one in own)
    return next(run.iterancestors("{*}hyperlink"), None), *marks


def _is_empty(element: Element) -> bool:
    return not (element.text or "") and all(local_name(child) == "rPr" for child in element)


def _prune(element: Element) -> None:
    """Remove a text element that has been emptied, and what held nothing else."""
    while local_name(element) in ("t", "r", *_ADDED) and _is_empty(element):
        emptied, element = element, _parent(element)
        element.remove(emptied)
