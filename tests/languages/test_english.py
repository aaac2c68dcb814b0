import pytest

from emendo.languages.english.lexicon import lexicon
from emendo.languages.english.sentences import find_sentences
from emendo.languages.english.words import find_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I can’t see Dr. Wu's cat.", "I ca n't see Dr. Wu 's cat ."),
        ("It costs 1,200.50 (e.g. at 10:30)...", "It costs 1,200.50 ( e.g. at 10:30 ) ..."),
        ("A well-known o'clock", "A well - known o'clock"),
    ],
)
def test_words(text, words):
    assert [word.text for word in find_words(text)] == words.split()


def test_sentences():
    text = "Dr. Wu came\r\nat 3.30 today.  Did he? Yes."
    found = [text[start:end] for start, end in find_sentences(text)]
    assert found == ["Dr. Wu came\r\nat 3.30 today.", "Did he?", "Yes."]


@pytest.mark.parametrize(
    "pair", ["colour color", "centre center", "realise realize", "travelled traveled", "grey gray"]
)
def test_both_spellings_are_accepted(pair):
    assert lexicon().are_variants(*pair.split())


@pytest.mark.parametrize("pair", ["colour collar", "lose loose", "than then"])
def test_other_words_are_not_variants(pair):
    assert not lexicon().are_variants(*pair.split())


def test_sentences_of_a_long_paragraph():
    text = "Dr. Wu’s café opened in 1990. " * 1_000
    assert [text[a:b] for a, b in find_sentences(text)] == [text[:29]] * 1_000
