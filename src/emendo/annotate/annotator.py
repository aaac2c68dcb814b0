"""Annotate sentences in any of the three styles."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from emendo.annotate import cherrant_style, errant_style, merrant_style
from emendo.annotate.annotation import Annotation, Request
from emendo.annotate.line_up import check_length
from emendo.annotate.workers import Workers
from emendo.errors import InputError
from emendo.formats.cherrant_tables import tables
from emendo.languages.pipelines import PIPELINES

LANGUAGES = {"errant": ["en"], "cherrant": ["zh"], "merrant": ["en", "de", "es", "ro", "ru"]}


@dataclass(frozen=True)
class Annotator:
    lang: str = "en"
    style: str = ""
    """`errant`, `cherrant` or `merrant`; by default the first of them that has the language."""
    level: str = "char"
    """For `cherrant`: `char` or `word`."""
    tokenized: bool = False
    """Whether spaces, and only spaces, separate the tokens."""
    simplified: bool = True
    """For `cherrant`: whether targets are turned into simplified characters, as in ChERRANT."""

    def __post_init__(self) -> None:
        styles = [style for style, languages in LANGUAGES.items() if self.lang in languages]
        if not styles:
            raise InputError(f"no style annotates the language {self.lang}")
        if self.style and self.style not in styles:
            raise InputError(
                f"the style for {self.lang} is {' or '.join(styles)}, not {self.style}"
            )
        if self.level not in ("char", "word"):
            raise InputError(f"the level is char or word, not {self.level}")
        object.__setattr__(self, "style", self.style or styles[0])

    def annotate(self, source: str, *targets: str) -> Annotation:
        return next(self.annotate_many([(source, targets)]))

    def annotate_many(
        self, requests: Sequence[Request], workers: Workers | None = None
    ) -> Iterator[Annotation]:
        """Annotate each source against its targets, in order."""
        for number, (source, targets) in enumerate(requests, 1):
            for text in (source, *targets):
                check_length(text, f"sentence {number}", by_character=self.lang == "zh")
        self._annotate([("a", ["b"])] if self.lang != "zh" else [("在", ["再"])])  # load, then fork
        size = 1000 if self.style == "cherrant" else 250
        return (workers or Workers()).map(self._annotate, requests, size)

    def versions(self) -> dict[str, str]:
        """The versions of what the edits depend on."""
        from importlib.metadata import version

        if self.style == "cherrant":
            names = ["opencc", "pypinyin"] + ["spacy", PIPELINES["zh"]] * (self.level == "word")
            return {"tables": tables().version} | {name: version(name) for name in names}
        names = ["errant"] if self.style == "errant" else ["simplemma"] * (self.lang != "en")
        return {
            name: version(name) for name in [*names, "spacy", PIPELINES.get(self.lang, "pymorphy3")]
        }

    def _annotate(self, requests: Sequence[Request]) -> list[Annotation]:
        if self.style == "errant":
            return errant_style.annotate(requests, self.tokenized)
        if self.style == "merrant":
            return merrant_style.annotate(requests, self.lang, self.tokenized)
        by_word = self.level == "word"
        return cherrant_style.annotate(requests, by_word, self.tokenized, self.simplified)
