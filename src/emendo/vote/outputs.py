"""Vote over the corrected text of any systems."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from emendo.annotate.annotation import Annotation
from emendo.annotate.annotator import Annotator
from emendo.annotate.budget import APPROXIMATE
from emendo.annotate.cherrant_costs import is_misspelling
from emendo.annotate.line_up import about_lines, line_up
from emendo.annotate.workers import Workers
from emendo.errors import InputError
from emendo.formats.parallel import NO_ERROR, NOT_ANNOTATED, Row, Source, load
from emendo.languages.scripts import guess_language
from emendo.text.edit import Correction, Edit
from emendo.vote.majority import vote, votes_needed

_SPACE_BY_CHINESE = re.compile(r"(?<=[^\x00-\x7f])\s+|(?<!\s)\s+(?=[^\x00-\x7f])")


@dataclass(frozen=True)
class Election:
    corrections: list[Correction]
    notes: tuple[str, ...] = ()


def vote_outputs(
    source: Source | None,
    hypotheses: Sequence[Source],
    lang: str = "auto",
    min_votes: int | None = None,
    workers: Workers | None = None,
) -> Election:
    """Correct each source with the edits of enough systems. Each text is a path or a list."""
    if not hypotheses:
        raise InputError("there are no hypotheses to vote")
    needed = votes_needed(len(hypotheses), min_votes)
    notes: list[str] = []
    sources, files = line_up(
        None if source is None else load(source, "the source"),
        [load(text, f"hypothesis {n}") for n, text in enumerate(hypotheses, 1)],
        notes,
    )
    for file in files:
        if file.kind == "labels":
            raise InputError(f"{file.name}: it holds token labels, and no corrections")
    texts = [row.source or "" for row in sources.rows]
    lang = guess_language(texts) if lang == "auto" else lang
    requests = [
        (text, [_ballot(row, text, lang) for row in rows])
        for text, *rows in zip(texts, *(file.rows for file in files), strict=True)
    ]
    corrections, approximate = [], []
    annotations = Annotator(lang, simplified=False).annotate_many(requests, workers)
    for row, annotation in zip(sources.rows, annotations, strict=True):
        corrections.append(Correction(annotation.source.text, _elect(annotation, needed, lang)))
        if any(target.approximate for target in annotation.targets):
            approximate.append(row.line)
    return Election(corrections, (*notes, *about_lines(sources.name, approximate, APPROXIMATE)))


def _ballot(row: Row, source: str, lang: str) -> str:
    """A system's sentence, without spaces that are only how its file is laid out."""
    text = row.targets[0].strip()
    if text in (NO_ERROR, NOT_ANNOTATED):
        return source
    if lang == "zh" and not _SPACE_BY_CHINESE.search(source.strip()):
        text = _SPACE_BY_CHINESE.sub("", text)
    if "".join(text.split()) == "".join(source.split()) and lang == "zh":
        return source
    return source.replace(source.strip(), text, 1)


def _elect(annotation: Annotation, needed: int, lang: str) -> tuple[Edit, ...]:
    systems = [annotation.correction(index).edits for index in range(len(annotation.targets))]
    if lang != "zh":
        return vote(systems, needed)
    if sum(map(bool, systems)) < needed:  # MuCGEC's veto: too many systems saw nothing wrong
        return ()
    return vote(systems, needed, favoured=_is_reordering_or_spelling)


def _is_reordering_or_spelling(edit: Edit) -> bool:
    return edit.type == "W" or (
        edit.type == "S" and is_misspelling(edit.original, edit.replacement)
    )
