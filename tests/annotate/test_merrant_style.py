import pytest

from emendo.annotate.annotator import Annotator

PAIRS = [
    ("en", "I goed to the storr.", "I went to the store.", "R:VERB:INFL R:SPELL"),
    ("en", "I went to store.", "I went to the store.", "M:DET"),
    ("en", "Yes I did.", "Yes, I did.", "M:PUNCT"),
    ("en", "I went to to school.", "I went to school.", "U:ADP"),
    ("en", "He are here.", "He is here.", "R:VERB:TENSE"),
    ("en", "I only can swim.", "I can only swim.", "M:VERB:TENSE U:VERB:TENSE"),
    ("en", "She has two cat.", "She has two cats.", "R:NOUN:NUM"),
    ("en", "we live in paris.", "We live in Paris.", "R:ORTH R:ORTH"),
    ("en", "Yesterday he walks home.", "Yesterday he walked home.", "R:VERB:TENSE"),
    ("en", "It costs 20 euros.", "It costs 30 euros.", "R:NUM"),
    ("de", "Ich helfe den Mann .", "Ich helfe dem Mann .", "R:DET"),
    ("de", "Wir haben zwei Hund.", "Wir haben zwei Hunde.", "R:NOUN:NUM"),
    ("de", "Ich weiß dass er kommt.", "Ich weiß, dass er kommt.", "M:PUNCT"),
    ("de", "Das haus ist groß.", "Das Haus ist groß.", "R:ORTH"),
    ("de", "Sie fährt mit dem Farrad.", "Sie fährt mit dem Fahrrad.", "R:SPELL"),
    ("de", "Ich warte für den Bus.", "Ich warte auf den Bus.", "R:ADP"),
    ("de", "Er kauft Auto.", "Er kauft ein Auto.", "M:DET"),
    ("de", "Gestern spielt er Tennis.", "Gestern spielte er Tennis.", "R:VERB:TENSE"),
    ("de", "Ich habe nach Hause gegangen.", "Ich bin nach Hause gegangen.", "R:VERB:TENSE"),
    ("de", "Ich muss zu arbeiten.", "Ich muss arbeiten.", "U:PART"),
    ("es", "El casa es grande.", "La casa es grande.", "R:DET"),
    ("es", "Tengo dos perro en EE. UU.", "Tengo dos perros en EE. UU.", "R:NOUN:NUM"),
    ("es", "Tengo dos perro.", "Tengo dos perros.", "R:NOUN:NUM"),
    ("es", "Voy la escuela.", "Voy a la escuela.", "M:ADP"),
    ("es", "Vivo en madrid.", "Vivo en Madrid.", "R:ORTH"),
    ("es", "Leo en la bibloteca.", "Leo en la biblioteca.", "R:SPELL"),
    ("es", "Cómo estás?", "¿Cómo estás?", "M:PUNCT"),
    ("es", "Ayer ella canta bien.", "Ayer ella cantaba bien.", "R:VERB:TENSE"),
    ("es", "Ella es cansada.", "Ella está cansada.", "R:VERB:TENSE"),
    ("es", "Tengo una camisa blanco.", "Tengo una camisa blanca.", "R:ADJ"),
    ("es", "Nosotros habla español.", "Nosotros hablamos español.", "R:VERB:SVA"),
    ("ro", "Am două pisică.", "Am două pisici.", "R:NOUN:NUM"),
    ("ro", "Merg școală.", "Merg la școală.", "M:ADP"),
    ("ro", "Locuiesc în bucurești.", "Locuiesc în București.", "R:ORTH"),
    ("ro", "Am citit o crate bună.", "Am citit o carte bună.", "R:SPELL"),
    ("ro", "Da am înțeles.", "Da, am înțeles.", "M:PUNCT"),
    ("ro", "Ea este frumos.", "Ea este frumoasă.", "R:ADJ"),
    ("ro", "Stau la București.", "Stau în București.", "R:ADP"),
    ("ro", "Ei a plecat ieri.", "Ei au plecat ieri.", "R:VERB:TENSE"),
    ("ro", "Maria, citește mult.", "Maria citește mult.", "U:PUNCT"),
    ("ro", "Nu am nici un ban.", "Nu am niciun ban.", "R:ORTH"),
    ("ru", "Я вижу карову.", "Я вижу корову.", "R:SPELL"),
    ("ru", "Я знаю что он придёт.", "Я знаю, что он придёт.", "M:PUNCT"),
    ("ru", "Мы живём в москве.", "Мы живём в Москве.", "R:ORTH"),
    ("ru", "Он идёт школу.", "Он идёт в школу.", "M:ADP"),
    ("ru", "Вчера он читает книгу.", "Вчера он читал книгу.", "R:VERB:TENSE"),
    ("ru", "Мы идёт домой.", "Мы идём домой.", "R:VERB:SVA"),
    ("ru", "Там стоят стол.", "Там стоят столы.", "R:NOUN:NUM"),
    ("ru", "Это красивый девушка.", "Это красивая девушка.", "R:ADJ"),
    ("ru", "Я незнаю ответа.", "Я не знаю ответа.", "R:ORTH"),
    ("ru", "Я люблю этот книгу.", "Я люблю эту книгу.", "R:DET"),
]


@pytest.mark.parametrize(("lang", "source", "target", "types"), PAIRS)
def test_types_and_edits(lang, source, target, types):
    correction = Annotator(lang, "merrant").annotate(source, target).correction()
    assert [edit.type for edit in correction.edits] == types.split()
    assert correction.corrected == target


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("I goed to the storr.", "I went to the store.", [(2, 6, "went"), (14, 19, "store")]),
        ("I went to store.", "I went to the store.", [(10, 10, "the")]),
        ("Yes I did.", "Yes, I did.", [(4, 4, ",")]),
        ("I went to to school.", "I went to school.", [(10, 12, "")]),
        ("I like it .", "I like it.", []),
        ("I only can swim.", "I can only swim.", [(2, 2, "can"), (7, 10, "")]),
    ],
)
def test_bare_edits_have_the_offsets_of_the_original(source, target, expected):
    edits = Annotator("en", "merrant").annotate(source, target).bare_edits()
    assert [(edit.start, edit.end, edit.replacement) for edit in edits] == expected
