"""Load the optional packages and spaCy pipelines that annotation needs, and run the pipelines."""

import importlib
import importlib.util
from collections.abc import Iterable
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING

from emendo.errors import MissingExtraError, ModelError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

PIPELINES = {
    "en": "en_core_web_sm",
    "zh": "zh_core_web_sm",
    "de": "de_core_news_sm",
    "es": "es_core_news_md",
    "ro": "ro_core_news_md",
}


def require(module: str) -> ModuleType:
    """Import a package of the `annotate` extra."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError("annotate", error.name) from error


@cache
def pipeline(lang: str) -> "Language":
    spacy = require("spacy")
    if lang == "ru":
        require("emendo.languages.russian")
        russian: Language = spacy.blank("ru")
        russian.add_pipe("emendo_russian_morphology")
        return russian
    name = PIPELINES[lang]
    if importlib.util.find_spec(name) is None:
        raise ModelError(f"{name} is not installed: run python -m spacy download {name}")
    # Only English needs the parser: its tags are revised from the tree, and ERRANT reads the tree.
    nlp: Language = spacy.load(name, exclude=["ner", "senter"] + ["parser"] * (lang != "en"))
    products = require("thinc.api").NumpyOps(use_blis=False)  # NumPy's are twice as fast
    for _, component in nlp.pipeline:
        if getattr(component, "model", None) is not None:
            for layer in component.model.walk():  # type: ignore[attr-defined]
                layer.ops = products
    return nlp


def parse(texts: Iterable[str], lang: str, tokenized: bool) -> dict[str, "Doc"]:
    """Tag each different text once. White space is never a token."""
    nlp = pipeline(lang)
    distinct = list(dict.fromkeys(texts))
    docs = (_split(nlp, text, tokenized) for text in distinct)
    with require("threadpoolctl").threadpool_limits(1):  # threads only slow products this small
        return dict(zip(distinct, nlp.pipe(docs, batch_size=64), strict=True))


def _split(nlp: "Language", text: str, tokenized: bool) -> "Doc":
    from spacy.tokens import Doc

    words = text.split()
    return Doc(nlp.vocab, words) if tokenized else nlp.make_doc(" ".join(words))
