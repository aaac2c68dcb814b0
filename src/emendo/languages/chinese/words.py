"""Segment Chinese with PKUSEG and give each word one of ChERRANT's classes."""

from collections.abc import Iterable

from emendo.languages.chinese.characters import MISSING_CONSTITUENT
from emendo.languages.pipelines import parse, pipeline

TREEBANK_TAGS = {
    "NOUN": "NN NR NT LC",
    "VERB": "VV VC VE",
    "ADJ": "VA JJ",
    "CONJ": "CC CS",
    "PRON": "PN DT",
    "ADV": "AD",
    "AUX": "DEC DEG DER DEV AS SP MSP ETC",
    "NUM": "CD OD",
    "PREP": "P BA LB SB",
    "QUAN": "M",
    "PUNCT": "PU",
}
_CLASS_OF = {tag: name for name, tags in TREEBANK_TAGS.items() for tag in tags.split()}


def segment(text: str) -> list[str]:
    """The words of a sentence, whatever spaces it has."""
    words: list[str] = []
    for part in "".join(text.split()).split(MISSING_CONSTITUENT):
        words += [*(token.text for token in pipeline("zh").make_doc(part)), MISSING_CONSTITUENT]
    return words[:-1]


def word_classes(sentences: Iterable[str]) -> dict[str, list[str]]:
    """The class of each word of each sentence, whose words are separated by spaces."""
    return {
        sentence: [
            "MC" if word.text == MISSING_CONSTITUENT else _CLASS_OF.get(word.tag_, "OTHER")
            for word in doc
        ]
        for sentence, doc in parse(sentences, "zh", tokenized=True).items()
    }
