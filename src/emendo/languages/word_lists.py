"""Tell whether a word exists, in each language that the `merrant` style annotates."""

from emendo.languages.english.lexicon import lexicon
from emendo.languages.pipelines import require

_COMMA_BELOW = str.maketrans("şţŞŢ", "șțȘȚ")  # older keyboards type Romanian with a cedilla


def is_word(word: str, lang: str) -> bool:
    if lang == "en":
        return word in lexicon()
    return bool(require("simplemma").is_known(word.translate(_COMMA_BELOW), lang))
