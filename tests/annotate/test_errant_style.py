import random

import errant
import pytest

from emendo.annotate.annotator import Annotator
from emendo.languages.pipelines import parse

ANNOTATOR = Annotator(tokenized=True)


def edits(source, target):
    block = ANNOTATOR.annotate(source, target).block()
    return "; ".join(f"{e.start} {e.end} {e.type} {e.replacement}".strip() for e in block.edits)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (
            "This are gramamtical sentence .",
            "This is a grammatical sentence .",
            "1 2 R:VERB:SVA is; 2 2 M:DET a; 2 3 R:SPELL grammatical",
        ),
        ("I like it , we go .", "I like it . We go .", "3 5 R:PUNCT . We"),
        ("I only can swim .", "I can only swim .", "1 3 R:WO can only"),
        ("My friends car is red .", "My friend 's car is red .", "1 2 R:NOUN:POSS friend 's"),
        ("I took the sub way .", "I took the subway .", "3 5 R:ORTH subway"),
        ("Doctor came .", "The doctor came .", "0 1 M:DET The doctor"),
        ("It is fine .", "It  is fine .", "-1 -1 noop"),
        ("It is fine .", "", "0 4 U:OTHER"),
    ],
)
def test_edits(source, target, expected):
    assert edits(source, target) == expected


def test_the_errant_package_finds_the_same_edits_in_random_changes():
    rng = random.Random(0)
    words = "The old friends of my sister 's have not been going to the sub way , I think .".split()
    requests = []
    for _ in range(120):
        target = list(words)
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(target))
            span = slice(start, start + rng.randrange(4))
            pool = rng.choice([target[span], [*words, "the", "subway", "friend", "goes"]])
            target[span] = rng.sample(pool, min(len(pool), rng.randrange(4)))
        requests.append((" ".join(words), [" ".join(target)]))
    theirs = errant.load("en")
    source = theirs.parse(" ".join(words))
    for (_, [target]), ours in zip(requests, ANNOTATOR.annotate_many(requests), strict=True):
        expected = [edit.to_m2() for edit in theirs.annotate(source, theirs.parse(target))]
        assert [str(edit) for edit in ours.block().edits if edit.start >= 0] == expected


@pytest.mark.parametrize("length", [100, 1200])
def test_a_long_run_of_changes_falls_back_and_says_so(length):
    source = " ".join(f"cat{n}" for n in range(length))
    target = " ".join(f"runs{n}x" for n in range(length)) if length < 300 else source.upper()
    annotation = ANNOTATOR.annotate(source, target)
    assert annotation.targets[0].approximate
    assert annotation.block().targets() == [target]


def test_the_hastened_pipeline_parses_as_spacy_s_own_does():
    texts = [
        "That 's the one that I 'd have had to give up , is n't it ?",
        "No one said who has been where , but this does not bother each other 's mothers .",
        "Her dogs were running because they had got to be fed before 5 p.m.",
    ]
    stock, fields = errant.load("en"), ["TAG", "POS", "DEP", "HEAD", "LEMMA", "MORPH"]
    for text, doc in parse(texts, "en", tokenized=True).items():
        assert doc.to_array(fields).tolist() == stock.parse(text).to_array(fields).tolist()
