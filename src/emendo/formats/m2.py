"""M2, the field's format for tokenised sentences with edits."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from emendo.errors import InputError
from emendo.formats.files import numbered_lines, read_text
from emendo.text.edit import Correction, Edit
from emendo.text.tags import UNCORRECTED

NOTHING = "-NONE-"
NOOP = "noop"

_EDIT = re.compile(
    r"A +(-?\d+) +(-?\d+) *\|{3}([^|]*)\|{3}(.*?)(?:\|{3}[^|]+\|{3}[^|]*)?\|{3} *(\d+)"
)
_TARGET = re.compile(r"T\d+(?:-A(\d+))?(?:\s|$)")  # ChERRANT's heading for a list of edits


@dataclass(frozen=True)
class TokenEdit:
    start: int
    end: int
    type: str
    replacement: str
    annotator: int = 0
    alignment: int = 0
    """Which of an annotator's equally good lists of edits holds this one, in ChERRANT's dialect."""
    line: int = field(default=0, compare=False)

    @property
    def corrections(self) -> list[str]:
        """The accepted replacements, which a gold file may give as `a||the`."""
        listed = [text.strip() for text in self.replacement.split("||")]
        return ["" if text == NOTHING else text for text in listed]

    def __str__(self) -> str:
        text = NOTHING if self.start < 0 else self.replacement
        fields = [self.type, text, "REQUIRED", NOTHING, str(self.annotator)]
        return "|||".join([f"A {self.start} {self.end}", *fields])


def noop(annotator: int = 0, type: str = NOOP) -> TokenEdit:
    return TokenEdit(-1, -1, type, "", annotator)


@dataclass(frozen=True)
class Block:
    """A sentence and all its annotators' edits, `noop` ones included."""

    tokens: list[str]
    edits: list[TokenEdit] = field(default_factory=list)
    line: int = field(default=0, compare=False)

    def listed(self) -> list[TokenEdit]:
        """The edit lines. A block without any stands for one annotator who changed nothing."""
        return self.edits or [noop()]

    def by_annotator(self) -> dict[int, list[TokenEdit]]:
        """Each annotator's edits, without the `noop` ones."""
        grouped: dict[int, list[TokenEdit]] = {}
        for edit in self.listed():
            listed = grouped.setdefault(edit.annotator, [])
            if edit.start >= 0 and edit.type != NOOP:
                listed.append(edit)
        return grouped

    def targets(self) -> list[str]:
        """Each annotator's corrected sentence, tokenised."""
        return [self._corrected(edits) for edits in self.by_annotator().values()]

    def _corrected(self, edits: list[TokenEdit]) -> str:
        words, position = [], 0
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
            fits = position <= edit.start <= edit.end <= len(self.tokens)
            if fits and not edit.alignment and edit.type not in (UNCORRECTED, "Um"):
                words += [*self.tokens[position : edit.start], *edit.corrections[0].split()]
                position = edit.end
        return " ".join([*words, *self.tokens[position:]])

    def correction(self, annotator: int | None = None) -> Correction:
        """One annotator's edits, by default the first's, in code points."""
        annotator = self.listed()[0].annotator if annotator is None else annotator
        starts = [0, *accumulate(len(token) + 1 for token in self.tokens)]
        source = " ".join(self.tokens)
        edits: list[Edit] = []
        for edit in sorted(self.edits, key=lambda edit: (edit.start, edit.end)):
            if edit.start < 0 or edit.alignment or edit.annotator != annotator:
                continue
            start, end = (min(starts[at], len(source)) for at in (edit.start, edit.end))
            if not edits or edits[-1].end <= start:
                words = edit.replacement and f"{edit.replacement} "
                text = f" {edit.replacement}" if start == len(source) else words
                edits.append(Edit(start, end, text, edit.type))
        return Correction(source, tuple(edits))

    def __str__(self) -> str:
        return format_block(" ".join(self.tokens), self.listed())


def format_block(source: str, edits: list[TokenEdit]) -> str:
    return "\n".join([f"S {source}", *map(str, edits)]) + "\n\n"


def parse_blocks(text: str, name: str) -> list[Block]:
    """Read M2 or ChERRANT's dialect of it, keeping edits that lie outside their sentence."""
    return [block for block, _ in stream_blocks(numbered_lines(text), name)]


def stream_blocks(lines: Iterable[tuple[int, str]], name: str) -> Iterator[tuple[Block, str]]:
    """`parse_blocks` for numbered lines that are not blank. Each block comes with its text."""
    block, alignment = None, 0
    written: list[str] = []
    for number, padded in lines:
        line = padded.strip()
        if line[:2].rstrip() == "S":
            if block:
                yield block, "\n".join(written)
            block, alignment, written = Block(line[2:].split(), line=number), 0, []
        elif block and (found := _EDIT.fullmatch(line)):
            start, end, error_type, correction, annotator = found.groups()
            replacement = "" if correction == NOTHING else correction
            edit = (int(start), int(end), error_type, replacement, int(annotator))
            block.edits.append(TokenEdit(*edit, alignment, number))
        elif block and (found := _TARGET.match(line)):
            alignment = int(found[1] or 0)
        elif not line.startswith("I "):  # a comment, to the M2 scorer
            raise InputError(f"{name}:{number}: not a sentence or an edit in M2")
        written.append(line)
    if block:
        yield block, "\n".join(written)


def stray_edits(blocks: list[Block]) -> Iterator[TokenEdit]:
    """The edits that lie outside their sentence."""
    for block in blocks:
        yield from (e for e in block.edits if not -1 <= e.start <= e.end <= len(block.tokens))


def read_blocks(path: Path) -> list[Block]:
    blocks = parse_blocks(read_text(path), str(path))
    for edit in stray_edits(blocks):
        raise InputError(f"{path}:{edit.line}: the edit lies outside its sentence")
    return blocks


def read_m2(path: Path) -> Iterator[Correction]:
    return (block.correction() for block in read_blocks(path))
