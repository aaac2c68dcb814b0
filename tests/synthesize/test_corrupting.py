import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emendo.annotate.annotator import Annotator
from emendo.languages.english.words import find_words
from emendo.synthesize.corrupting import corrupt
from emendo.synthesize.english import Corrupter
from emendo.synthesize.slips import Slip, Spacing, spoil
from emendo.synthesize.typed import RuleMaker, category
from emendo.text.edit import Correction, Edit

ENGLISH = [
    "The children are reading books in the garden, and their mother makes dinner.",
    "My brother works at a small company in London.",
    "She has two cats, which sleep on the sofa.",
    "We know that the teacher gives long lessons to his students.",
]
OTHERS = {
    "de": "Die Kinder spielen mit dem Hund, weil das Wetter schön ist.",
    "es": "Los niños de EE. UU. juegan con el perro, porque hace buen tiempo.",
    "ro": "Copiii au cumpărat o carte din oraș, iar mama lor lucrează în grădină.",
    "ru": "Дети читают эту книгу в саду, потому что погода хорошая и т.д.",
}


def types_in(pairs, lang="en"):
    found = Annotator(lang).annotate_many([(one.source, [one.corrected]) for one in pairs])
    return [[change.type for change in one.targets[0].alignments[0]] for one in found]


@pytest.mark.parametrize("model", [None, "rules"])
@pytest.mark.parametrize(
    "tag", "PUNCT DET PREP VERB:TENSE VERB ORTH NOUN NOUN:NUM SPELL VERB:SVA M:DET U:PUNCT".split()
)
def test_an_english_error_has_the_type_asked_for(tag, model):
    pairs = list(corrupt(ENGLISH, tag=tag.lower(), model=model))
    assert [one.corrected for one in pairs] == ENGLISH
    assert all(len(one) == 1 and tag in (one[0], category(one[0])) for one in types_in(pairs))


def test_the_shipped_model_prefers_the_errors_that_learners_make():
    lines = ["We have lived there for six years."] * 200
    made = Counter(one.source.split()[4] for one in corrupt(lines, tag="R:PREP", checked=False))
    assert {word for word, _ in made.most_common(2)} <= {"since", "in", "during"}
    assert len(made) > 3


@pytest.mark.parametrize("model", [None, "rules"])
def test_several_errors_in_a_sentence(model):
    pairs = list(corrupt(ENGLISH * 5, errors=3, model=model, checked=False))
    assert [one.corrected for one in pairs] == ENGLISH * 5
    counts = [len(one.edits) for one in pairs]
    assert (max(counts), sum(counts) > 2 * len(pairs)) == (3, True)


@pytest.mark.parametrize("lang", OTHERS)
def test_other_languages(lang):
    for tag in ("PUNCT", "DET", "ADP", "SPELL", "NOUN", "VERB", "ORTH"):
        pairs = list(corrupt([OTHERS[lang]], lang=lang, tag=tag.replace("ADP", "PREP")))
        assert [category(name) for name in types_in(pairs, lang)[0]] == [tag]
    assert all(one.edits for one in corrupt([OTHERS[lang]] * 5, lang=lang))


def test_chinese():
    clean = "我们已经在学校的图书馆学习了三个小时。"
    made = {tag: next(corrupt([clean], tag=tag)).source for tag in ("M", "R", "SPELL", "WO")}
    assert Counter(made["M"]) < Counter(clean) < Counter(made["R"])
    assert sum(a != b for a, b in zip(made["SPELL"], clean, strict=True)) == 1
    assert made["WO"] != clean and sorted(made["WO"]) == sorted(clean)
    assert all(one.edits and " " not in one.source for one in corrupt([clean] * 20))


@pytest.mark.parametrize("scheme", [("M:DET", "R:SPELL"), ("article", "typo")])
def test_a_samples_types_are_matched_though_few_sentences_can_take_one(tmp_path, scheme):
    blocks = [
        ("I saw dog .", "2 2", scheme[0], "a"),
        *[("A hoouse .", "1 2", scheme[1], "house")] * 3,
    ]
    (sample := tmp_path / "sample.m2").write_text(
        "".join("S {}\nA {}|||{}|||{}|||REQUIRED|||-NONE-|||0\n\n".format(*one) for one in blocks)
    )
    pairs = list(corrupt([ENGLISH[1], "Children like music."] * 20, tags_like=sample))
    assert Counter(one[0] for one in types_in(pairs)) == {"M:DET": 10, "R:SPELL": 30}


def test_another_maker_can_take_over():
    class Shouter:
        types = ("R:ORTH",)

        def make(self, requests):
            return [spoil(one.clean, [Edit(0, 1, one.clean[0].upper())]) for one in requests]

    assert [one.source for one in corrupt(["ab"], tag="ORTH", maker=Shouter())] == ["Ab"]


def test_lines_that_cannot_take_the_error_stay():
    lines = ["", "  ", "Yes!", "Он читал книгу.", "https://example.com/the/a", *ENGLISH]
    for options in ({"tag": "DET", "model": "rules"}, {"tag": "M:DET"}, {"tag": "VERB:SVA"}):
        assert list(corrupt(lines, **options))[:5] == [Correction(line) for line in lines[:5]]


def test_a_very_long_line_gets_its_error():
    (pair,) = corrupt([line := " ".join(ENGLISH * 500)], tag="DET")
    assert (len(pair.edits), pair.corrected) == (1, line)


@pytest.mark.parametrize("options", [{}, {"tag": "PUNCT"}, {"tag": "NOUN:POSS"}])
def test_tokens_stay_apart(options):
    clean = "Well , the boy 's dog does n't like its food , and it 's thin ."
    faulty = [one.source for one in corrupt([clean] * 40, tokenized=True, **options)]
    assert len(set(faulty)) > 1
    assert all(text.split(" ") == [word.text for word in find_words(text)] for text in faulty)


@pytest.mark.parametrize(
    ("clean", "slip", "faulty"),
    [
        ("Yes, we  do.", Slip(1, 2), "Yes we  do."),
        ("We do it.", Slip(2, 3), "We do."),
        ("He said “the end”.", Slip(3, 4), "He said “end”."),
        ("A well-known man", Slip(2, 3), "A well known man"),
        ("So it’s late", Slip(1, 2), "So it’s late"),
        ("We don't go", Slip(2, 3, ("not",)), "We do not go"),
        ("On its way", Slip(1, 2, ("it", "'s")), "On it's way"),
        ("I know that", Slip(2, 2, (",",)), "I know, that"),
        ("I like music", Slip(2, 2, ("the",)), "I like the music"),
    ],
)
def test_spacing(clean, slip, faulty):
    spacing = Spacing(clean, [(word.start, word.end) for word in find_words(clean)], False)
    assert spoil(clean, [spacing.edit(slip)]).source == faulty


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from([*ENGLISH[0].split(), *"’s n't “ ( - \xa0 😀".split(" "), " ", " "])),
    st.sampled_from(sorted(RuleMaker("en").types)),
)
def test_the_edits_restore_any_line(parts, tag):
    lines = ["".join(parts), " ".join(parts)]
    for options in ({}, {"tag": tag}):
        assert [one.corrected for one in corrupt(lines, **options)] == lines


def test_the_recipes_errors_stay_as_they_were():
    rng = random.Random(0)
    assert [Corrupter().corrupt(line, 3, rng).source for line in ENGLISH[:2]] == [
        "The children are reading book in a gardens, and their mother makes dinner.",
        "My brother works at a small company in London.",
    ]
