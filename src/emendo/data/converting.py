"""Change each example of a corpus: split it into tokens, or find its edits."""

from collections.abc import Callable, Iterator
from functools import partial

from emendo.annotate.annotator import Annotator
from emendo.annotate.line_up import check_length
from emendo.annotate.output import as_m2
from emendo.data.reading import Stream
from emendo.errors import InputError
from emendo.formats.examples import Example
from emendo.formats.parallel import NO_ERROR, NOT_ANNOTATED
from emendo.jobs import Runner, chunked
from emendo.languages.chinese.characters import split_characters
from emendo.languages.chinese.words import segment
from emendo.score.tokenizing import tokenize

ANNOTATED_AT_ONCE = 250


def tokenized(
    corpus: Stream,
    lang: str = "auto",
    level: str | None = None,
    split_hyphens: bool = False,
    runner: Runner | None = None,
) -> Iterator[Example]:
    """The examples with one space between tokens: words, or for Chinese by default characters."""
    if any(example.m2 for example in corpus.first):
        raise InputError(f"{corpus.name}: its edits count its present tokens: convert it to TSV")
    split: Callable[[str], str] = partial(tokenize, split_hyphens=split_hyphens)
    if level == "char" or corpus.language(lang) == "zh":
        split = partial(_spaced, segment if level == "word" else split_characters)
    for chunk in (runner or Runner()).map(partial(_split, split), chunked(corpus.examples, 1000)):
        yield from chunk


def annotated(
    corpus: Stream, annotator: Annotator, runner: Runner | None = None
) -> Iterator[Example]:
    """The examples, each with a block of M2."""
    work = partial(with_edits, annotator, corpus.name)
    for chunk in (runner or Runner()).map(work, chunked(corpus.examples, ANNOTATED_AT_ONCE)):
        yield from chunk


def with_edits(annotator: Annotator, name: str, examples: list[Example]) -> list[Example]:
    """Annotate those that have no block of M2."""
    if not (lacking := [example for example in examples if not example.m2]):
        return examples
    for example in lacking:
        if not example.targets:
            raise InputError(f"{name}:{example.line}: it has no correction, so no edits")
        for text in (example.source, *example.targets):
            check_length(text, f"{name}:{example.line}", by_character=annotator.lang == "zh")
    found = annotator.annotate_many([(one.source, one.targets) for one in lacking])
    blocks = (as_m2(annotation, annotator.style).rstrip("\n") for annotation in found)
    return [example if example.m2 else example._replace(m2=next(blocks)) for example in examples]


def _spaced(split: Callable[[str], list[str]], text: str) -> str:
    return " ".join(split(text))


def _split(split: Callable[[str], str], examples: list[Example]) -> list[Example]:
    def target(text: str) -> str:
        return text if text.strip() in (NO_ERROR, NOT_ANNOTATED) else split(text)

    return [
        Example(one.line, split(one.source), tuple(map(target, one.targets)), one.id)
        for one in examples
    ]
