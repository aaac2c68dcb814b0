"""A spaCy component that gives Russian words their likeliest analysis in OpenCorpora."""

from collections.abc import Callable
from functools import lru_cache

from pymorphy3 import MorphAnalyzer
from spacy.lang.ru.lemmatizer import oc2ud
from spacy.language import Language
from spacy.tokens import Doc


@Language.factory("emendo_russian_morphology")
def morphology(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    analyzer = MorphAnalyzer()

    @lru_cache(maxsize=100_000)
    def analyse(word: str) -> tuple[str, str, dict[str, str]]:
        best = analyzer.parse(word)[0]
        pos, features = oc2ud(str(best.tag))
        if "Apro" in best.tag:  # этот, свой, каждый
            pos = "DET"
        return best.normal_form, "AUX" if best.normal_form == "быть" else pos, features

    def tag(doc: Doc) -> Doc:
        for token in doc:
            token.lemma_, token.pos_, features = analyse(token.text)
            token.set_morph(features)  # type: ignore[attr-defined]
        return doc

    return tag
