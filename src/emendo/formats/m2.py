"""M2, the field's format for tokenised sentences with edits."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from emendo.errors import InputError
from emendo.formats.files import numbered_lines, read_text
from emendo.text.edit import Correction, Edit


@dataclass(frozen=True)
class TokenEdit:
    start: int
    end: int
    type: str
    replacement: str
    annotator: int = 0


@dataclass(frozen=True)
class Block:
    """A sentence and all its annotators' edits, `noop` ones included."""

    tokens: list[str]
    edits: list[TokenEdit] = field(default_factory=list)

    def correction(self) -> Correction:
        """The first annotator's edits, in code points."""
        starts = [0, *accumulate(len(token) + 1 for token in self.tokens)]
        source = " ".join(self.tokens)
        edits: list[Edit] = []
        for edit in sorted(self.edits, key=lambda edit: (edit.start, edit.end)):
            if edit.start < 0 or edit.annotator != self.edits[0].annotator:
                continue
            start, end = (min(starts[at], len(source)) for at in (edit.start, edit.end))
            if not edits or edits[-1].end <= start:
                words = edit.replacement and f"{edit.replacement} "
                text = f" {edit.replacement}" if start == len(source) else words
                edits.append(Edit(start, end, text, edit.type))
        return Correction(source, tuple(edits))

    def __str__(self) -> str:
        lines = [
            f"A {edit.start} {edit.end}|||{edit.type}|||{edit.replacement}"
            f"|||REQUIRED|||-NONE-|||{edit.annotator}\n"
            for edit in self.edits or [TokenEdit(-1, -1, "noop", "-NONE-")]
        ]
        return f"S {' '.join(self.tokens)}\n{''.join(lines)}\n"


def read_blocks(path: Path) -> list[Block]:
    blocks: list[Block] = []
    for number, line in numbered_lines(read_text(path)):
        if line.startswith("S ") or line == "S":
            blocks.append(Block(line[2:].split()))
            continue
        try:
            span, error_type, replacement, *_, annotator = line.removeprefix("A ").split("|||")
            start, end = map(int, span.split())
            block = blocks[-1]
            replacement = "" if replacement == "-NONE-" else replacement
            block.edits.append(TokenEdit(start, end, error_type, replacement, int(annotator)))
        except (ValueError, IndexError):
            raise InputError(f"{path}:{number}: not a sentence or an edit in M2") from None
        if not -1 <= start <= end <= len(block.tokens):
            raise InputError(f"{path}:{number}: the edit lies outside its sentence")
    return blocks


def read_m2(path: Path) -> Iterator[Correction]:
    return (block.correction() for block in read_blocks(path))
