"""Write an annotation as M2, M2 in characters, tagged corruptions or JSON."""

import json
from dataclasses import replace

from emendo.annotate.annotation import Annotation
from emendo.formats.m2 import NOTHING, TokenEdit, format_block
from emendo.formats.parallel import NO_ERROR, NOT_ANNOTATED


def as_m2(annotation: Annotation, style: str) -> str:
    """M2 as the style's original writes it."""
    block = annotation.block()
    if style == "errant":
        return str(block)
    if style == "merrant":
        return format_block(" ".join(block.tokens), _bare(annotation, in_characters=False))
    lines, heading = [f"S {' '.join(block.tokens)}"], None
    for edit in block.edits:
        target = annotation.targets[edit.annotator]
        if edit.start < 0:
            lines.append(f"T{edit.annotator} {NO_ERROR if target.annotated else NOT_ANNOTATED}")
        elif heading != (heading := f"T{edit.annotator}-A{edit.alignment}"):
            lines.append(f"{heading} {' '.join(target.sentence.tokens)}")
        lines.append(str(replace(edit, replacement=edit.replacement or NOTHING)))
    return "\n".join(lines) + "\n\n"


def as_m2_char(annotation: Annotation) -> str:
    return format_block(annotation.source.text, _bare(annotation, in_characters=True))


def as_tagged(annotation: Annotation) -> str:
    """`type TAB clean TAB faulty` for each edit, or an empty line if there is none."""
    faulty = annotation.source.text
    lines = [
        "\t".join(cell.replace("\t", " ") for cell in (change.type, target.sentence.text, faulty))
        for target in annotation.targets
        for change in target.alignments[0]
    ]
    return "\n".join(lines) + "\n"


def as_json(annotation: Annotation) -> str:
    """One line for each target, with edits that rebuild it."""
    lines = []
    for index, target in enumerate(annotation.targets):
        edits = [
            {key: getattr(edit, key) for key in ("start", "end", "original", "replacement", "type")}
            for edit in annotation.correction(index).edits
        ]
        texts = {"source": annotation.source.text, "corrected": target.sentence.text}
        lines.append(json.dumps(texts | {"annotator": index, "edits": edits}, ensure_ascii=False))
    return "".join(f"{line}\n" for line in lines)


def _bare(annotation: Annotation, in_characters: bool) -> list[TokenEdit]:
    """Edits whose replacements are spaced as in the target."""
    edits = [edit for edit in annotation.block().edits if edit.start < 0]
    for index, target in enumerate(annotation.targets):
        for change, edit in zip(target.alignments[0], annotation.bare_edits(index), strict=True):
            span = edit if in_characters else change
            edits.append(TokenEdit(span.start, span.end, edit.type, edit.replacement, index))
    return sorted(edits, key=lambda edit: edit.annotator)
