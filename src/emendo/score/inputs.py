"""Bring hypotheses and references to the same sentences and the same tokens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from emendo.annotate.line_up import about_lines, check_lengths, line_up, without_gaps
from emendo.errors import InputError
from emendo.formats.m2 import stray_edits
from emendo.formats.parallel import NO_ERROR, NOT_ANNOTATED, Corpus, Row
from emendo.languages.chinese.characters import split_characters
from emendo.languages.chinese.words import segment
from emendo.languages.scripts import guess_language
from emendo.score import tokenizing
from emendo.score.settings import Settings

# The shares of lines with glued words above which a file is raw text. Tokenised corpora have some.
_RAW_SOURCES = 0.25
_RAW_CORRECTIONS = 0.02


@dataclass(frozen=True)
class Inputs:
    """Files whose rows correspond, and all have a source that is tokenised like their targets."""

    hypotheses: list[Corpus]
    references: list[Corpus]
    lang: str
    tokens: str
    """`given`, `matched` (to the source), `rules`, `spacy` (still to do), `char` or `word`."""


def prepare(
    metric: str,
    source: Corpus | None,
    hypotheses: list[Corpus],
    references: list[Corpus],
    settings: Settings,
    notes: list[str],
) -> Inputs:
    for file in [*references, *hypotheses]:
        if file.kind == "labels" and metric != "detection":
            raise InputError(f"{file.name}: it holds token labels, which only detection can score")
    source, files = line_up(source, [*references, *hypotheses], notes)
    files[: len(references)] = without_gaps(files[: len(references)], notes)
    for file in files[: len(references)]:
        notes += _oddities(file)
    lang = settings.lang
    if lang == "auto":
        lang = guess_language(row.source or "" for row in source.rows)
    if metric == "cherrant" and settings.lang == "auto":
        lang = "zh"
    if (metric, lang == "zh") in (("cherrant", False), ("errant", True)):
        raise InputError("cherrant scores Chinese, and errant scores the other languages")
    if settings.level == "char" and lang != "zh":
        raise InputError("the level char is for Chinese")
    # Offsets in a file of edits are tied to its own tokens, so the first such file sets them.
    anchor = next((file for file in files if file.rows[0].block), source)
    if metric != "cherrant":
        files = [_without_markers(file, anchor) for file in files]
    if lang == "zh":
        files = [_with_sources(file, source) if file.kind == "lines" else file for file in files]
        tokens, files = _chinese(anchor, files, settings, notes)
    else:
        tokens, files = _spaced(metric, anchor, files, settings, notes)
    for file in files:
        _check_tokens(file, anchor)
        check_lengths(file, by_character=lang == "zh")
    references, hypotheses = files[: len(references)], files[len(references) :]
    for file in (file for file in hypotheses if not file.rows[0].block):
        blank = (r.line for r in file.rows if r.source and [*map(str.strip, r.targets)] == [""])
        notes += about_lines(file.name, blank, "blank, so scored as deleting the sentence")
    kept = [n for n in range(len(anchor.rows)) if any(file.rows[n].targets for file in references)]
    if not kept:
        raise InputError(f"{references[0].name}: no sentence has a reference")
    references, hypotheses = (
        [replace(file, rows=[file.rows[n] for n in kept]) for file in side]
        for side in (references, hypotheses)
    )
    return Inputs(hypotheses, references, lang, tokens)


def _oddities(file: Corpus) -> list[str]:
    blocks = [row.block for row in file.rows if row.block]
    repeated = []
    for block in blocks:
        seen = set()
        for edit in block.edits:
            key = (edit.start, edit.end, edit.replacement, edit.annotator, edit.alignment)
            if key in seen and edit.start >= 0:
                repeated.append(edit.line)
            seen.add(key)
    stray = (edit.line for edit in stray_edits(blocks))
    return [
        *about_lines(
            file.name, repeated, "the same edit twice, counted as the original scorer does"
        ),
        *about_lines(file.name, stray, "the edit lies outside its sentence"),
    ]


def _without_markers(file: Corpus, anchor: Corpus) -> Corpus:
    """Put the source for MuCGEC's `no error`, and nothing for its `cannot be annotated`."""
    rows = list(file.rows)
    for number, (row, first) in enumerate(zip(file.rows, anchor.rows, strict=True)):
        if NO_ERROR in row.targets or NOT_ANNOTATED in row.targets:
            source = row.source or first.source or ""
            texts = (source if t == NO_ERROR else t for t in row.targets if t != NOT_ANNOTATED)
            rows[number] = replace(row, targets=tuple(texts))
    return replace(file, rows=rows)


def _spaced(
    metric: str, anchor: Corpus, files: list[Corpus], settings: Settings, notes: list[str]
) -> tuple[str, list[Corpus]]:
    """Tokenise the files, in a language that has spaces, that are not tokenised like the source."""
    sources = [row.source or "" for row in anchor.rows]
    tokens, raw = "given", [False] * len(files)
    if not settings.tokenized:
        if not anchor.rows[0].block and _is_raw(sources):
            if metric == "errant":
                notes.append(f"{anchor.name} is not tokenised, so all text was split by spaCy")
                return "spacy", [_split(file, sources, None) for file in files]
            texts = ([text for row in file.rows for text in row.targets] for file in files)
            if metric not in ("gleu", "spelling") or not all(map(_is_raw, texts)):
                notes.append(f"{anchor.name} is not tokenised, so all text was split into words")
                sources = [tokenizing.tokenize(source) for source in sources]
                tokens, raw = "rules", [True] * len(files)
        else:
            raw = [_needs_tokens(file, sources, notes) for file in files]
            tokens = "matched" if any(raw) else "given"
    split = partial(
        tokenizing.tokenize, split_hyphens=any(raw) and tokenizing.splits_hyphens(sources)
    )
    return tokens, [
        _split(file, sources, split if needed else None)
        for file, needed in zip(files, raw, strict=True)
    ]


def _is_raw(texts: Sequence[str]) -> bool:
    return sum(map(tokenizing.is_glued, texts)) > _RAW_SOURCES * len(texts)


def _needs_tokens(file: Corpus, sources: list[str], notes: list[str]) -> bool:
    glued = [
        row.line
        for row, source in zip(file.rows, sources, strict=True)
        if not row.block and any(tokenizing.is_glued(text, source) for text in row.targets)
    ]
    if len(glued) > _RAW_CORRECTIONS * len(sources):
        notes.append(f"{file.name} is not tokenised, so it was tokenised to match the source")
        return True
    notes += about_lines(file.name, glued, "not tokenised like the rest, and scored as it stands")
    return False


def _with_sources(file: Corpus, source: Corpus) -> Corpus:
    pairs = zip(file.rows, source.rows, strict=True)
    return replace(file, rows=[Row(row.line, first.source, row.targets) for row, first in pairs])


def _chinese(
    anchor: Corpus, files: list[Corpus], settings: Settings, notes: list[str]
) -> tuple[str, list[Corpus]]:
    """Split the files into characters, or into words like the source's."""
    sources = [row.source or "" for row in anchor.rows]
    level = settings.level or "char"
    segmented = tokenizing.is_segmented(sources)
    if anchor.rows[0].block:
        level = "word" if segmented else "char"
        if settings.level not in ("", level):
            raise InputError(f"{anchor.name} is at {level} level, not {settings.level} level")
    if level == "char":
        if not anchor.rows[0].block:
            sources = [_by_character(source) for source in sources]
        return level, [_split(file, sources, _by_character, own_sources=True) for file in files]
    if not segmented and not settings.tokenized:
        sources = [" ".join(segment(source)) for source in sources]
    split = []
    for file in files:
        texts = [text for row in file.rows for text in row.targets]
        ready = file.rows[0].block or settings.tokenized or tokenizing.is_segmented(texts)
        if not ready:
            notes.append(f"{file.name} is not segmented, so PKUSEG cut it to match the source")
        split.append(_split(file, sources, None if ready else tokenizing.segment_like))
    return level, split


def _by_character(text: str, source: str = "") -> str:
    return " ".join(split_characters("".join(text.split())))


def _split(
    file: Corpus,
    sources: list[str],
    split: Callable[[str, str], str] | None,
    own_sources: bool = False,
) -> Corpus:
    """Give each row its tokenised source, and split its targets with that as the pattern."""
    rows = []
    for row, source in zip(file.rows, sources, strict=True):
        if not row.block:
            # As in ChERRANT, edits are found from the file's own source if its offsets agree.
            if own_sources and row.source and split:
                own = split(row.source, source)
                source = own if own.count(" ") == source.count(" ") else source
            targets = tuple(split(text, source) for text in row.targets) if split else row.targets
            row = Row(row.line, source, targets)
        rows.append(row)
    return replace(file, rows=rows)


def _check_tokens(file: Corpus, anchor: Corpus) -> None:
    for row, first in zip(file.rows, anchor.rows, strict=True):
        if row.block and first.block and len(row.block.tokens) != len(first.block.tokens):
            raise InputError(
                f"{file.name}:{row.line}: the sentence has {len(row.block.tokens)} tokens here and "
                f"{len(first.block.tokens)} in {anchor.name}:{first.line}, so offsets cannot agree"
            )
