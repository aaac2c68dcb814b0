"""The corrector that programs call."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TypedDict, Unpack, get_args

from emendo.correcting.preferences import Preferences
from emendo.correcting.rounds import Sentence, correct_sentences
from emendo.errors import InputError, ModelError
from emendo.formats.layouts import Layout, find_passages
from emendo.languages.english.sentences import find_sentences
from emendo.languages.english.words import find_words
from emendo.machine import usable_cpus
from emendo.models.folder import Controls, find_model
from emendo.models.proposer import Proposer
from emendo.models.runtime import Runtime
from emendo.text.edit import Correction, Edit
from emendo.vote.majority import vote

MAX_CHARACTERS = 50_000_000
# Sentences are gathered up to this many words, so that batches fill and memory stays flat.
_CHUNK_WORDS = 40_000
_CHUNK_TEXTS = 4_000


class Options(TypedDict, total=False):
    lang: str
    """`en`, `zh`, or `auto` to decide for each sentence."""
    layout: Layout
    keep: Iterable[str]
    replace: Mapping[str, str] | None
    ignore: Iterable[str]
    min_confidence: float
    progress: Callable[[int], object]
    """Called with each further number of characters done."""


@dataclass
class _Text:
    source: str
    edits: list[Edit] = field(default_factory=list)
    done: int = 0


class Corrector:
    """One model, or several that vote. Safe to share between threads."""

    def __init__(self, members: Sequence[tuple[Proposer, Controls]]) -> None:
        self._members = members

    @classmethod
    def load(
        cls,
        *models: str | Path,
        threads: int | None = None,
        device: str | None = None,
        precision: str | None = None,
    ) -> "Corrector":
        """Load shipped models by name, or model folders. The default is `en`."""
        if threads is not None and threads < 1:
            raise InputError(f"the number of threads must be 1 or more, not {threads}")
        members = []
        for model in [find_model(name) for name in models or ["en"]]:
            if model.language != "en":
                raise ModelError(f"{model.path}: the language {model.language} is not supported")
            proposer = Proposer(Runtime.load(model, device, precision), threads or usable_cpus())
            members.append((proposer, model.controls))
        return cls(members)

    @property
    def languages(self) -> tuple[str, ...]:
        return ("en",)

    def correct(self, text: str, **options: Unpack[Options]) -> Correction:
        return next(self.correct_many([text], **options))

    def correct_many(
        self, texts: Iterable[str], **options: Unpack[Options]
    ) -> Iterator[Correction]:
        """Correct texts lazily and in order. Reads ahead by a few thousand sentences."""
        if isinstance(texts, str):
            raise TypeError("correct_many takes several texts: use correct for one")
        layout, progress = options.pop("layout", "text"), options.pop("progress", None)
        if layout not in get_args(Layout):
            raise InputError(f"the layout must be one of {', '.join(get_args(Layout))}: {layout}")
        if (lang := options.pop("lang", "auto")) not in ("auto", *self.languages):
            raise InputError(f"no model is loaded for {lang}: try {', '.join(self.languages)}")
        preferences = Preferences(**options)  # type: ignore[misc]
        return self._stream(texts, layout, preferences, progress or (lambda _: None))

    def _stream(
        self,
        texts: Iterable[str],
        layout: Layout,
        preferences: Preferences,
        progress: Callable[[int], object],
    ) -> Iterator[Correction]:
        read: deque[_Text] = deque()  # texts whose sentences are all done or in the chunk
        chunk: list[tuple[_Text, Sentence]] = []
        words = 0

        def finish() -> Iterator[Correction]:
            nonlocal words
            found = self._edits([sentence for _, sentence in chunk], preferences)
            for (text, sentence), edits in zip(chunk, found, strict=True):
                text.edits += edits
                end = sentence.passage.source_span(sentence.words[-1].end - 1)[1]
                progress(end - text.done)
                text.done = end
            chunk.clear()
            words = 0
            while read:
                text = read.popleft()
                progress(len(text.source) - text.done)
                yield Correction(text.source, tuple(text.edits))

        for source in texts:
            text = _Text(source)
            for sentence in _sentences(source, layout):
                chunk.append((text, sentence))
                words += len(sentence.words)
                if words >= _CHUNK_WORDS:
                    yield from finish()
            read.append(text)
            if len(read) >= _CHUNK_TEXTS:
                yield from finish()
        yield from finish()

    def _edits(self, sentences: list[Sentence], preferences: Preferences) -> Iterator[list[Edit]]:
        found = [correct_sentences(sentences, *member, preferences) for member in self._members]
        for systems in zip(*found, strict=True):
            yield [
                edit
                for edit in (vote(systems) if len(systems) > 1 else systems[0])
                if edit.confidence == 1
                or (
                    edit.confidence >= preferences.min_confidence
                    and not preferences.ignores(edit.type)
                )
            ]


def _sentences(text: str, layout: Layout) -> Iterator[Sentence]:
    if not isinstance(text, str):
        raise TypeError(f"expected text as str, not {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a text may have {MAX_CHARACTERS:,} characters: give it in parts")
    for passage in find_passages(text, layout):
        whole = layout in ("sentence", "tokenized")
        for start, end in [(0, len(passage.text))] if whole else find_sentences(passage.text):
            if words := list(find_words(passage.text[start:end], start)):
                yield Sentence(passage, words, first=not passage.text[: min(start, 80)].strip())


@cache
def _default() -> Corrector:
    return Corrector.load()


def correct(text: str, **options: Unpack[Options]) -> Correction:
    """Correct a text with the `en` model, which is loaded on the first call."""
    return _default().correct(text, **options)
