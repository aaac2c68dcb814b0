import pytest

from emendo.annotate.marking import mark_words
from emendo.languages.writing import ENGLISH
from emendo.text.edit import Correction, Edit

TEXT = "He go to big shop"


@pytest.mark.parametrize(
    ("correction", "marks"),
    [
        (Correction(TEXT), [None] * 5),
        (Correction(TEXT, (Edit(3, 6, "goes ", "SVA"),)), [None, "SVA", None, None, None]),
        (Correction(TEXT, (Edit(8, 8, " a", "DET"),)), [None, None, None, "DET", None]),
        (Correction(TEXT, (Edit(9, 9, "a ", "DET"),)), [None, None, None, "DET", None]),
        (Correction(TEXT, (Edit(17, 17, ".", "PUNCT"),)), [None] * 5),
        (Correction(TEXT, (Edit(4, 7, "", "X"),)), [None, "X", "X", None, None]),
        (Correction.between(TEXT, "He goes to a big shop."), [None, "", None, "", None]),
    ],
)
def test_an_edit_marks_its_words_and_a_missing_word_the_next(correction, marks):
    spans = [(word.start, word.end) for word in ENGLISH.find_words(TEXT, 0)]
    assert mark_words(correction, spans, ENGLISH.split) == marks
