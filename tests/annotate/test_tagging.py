import pytest

from emendo.annotate.tagging import tag_words
from emendo.text.edit import Correction, Edit
from emendo.text.tags import Operation


def changes(faulty, clean):
    words, tags = tag_words(Correction(faulty, (Edit(0, len(faulty), clean),)))
    for word, tag in zip([*(word.text for word in words), "END"], tags, strict=True):
        if tag.insertion:
            yield f"{tag.insertion} before {word}"
        if tag.operations and tag.operations != (Operation.KEEP,):
            names = "|".join(operation.name for operation in tag.operations)
            yield " ".join(filter(None, [word, names, tag.replacement]))


@pytest.mark.parametrize(
    ("faulty", "clean", "expected"),
    [
        ("He walk home", "He walked home.", ["walk PAST|PARTICIPLE", ". before END"]),
        ("I saw cat.", "I saw a cat.", ["a before cat"]),
        ("We arrived to it.", "We arrived at it.", ["to REPLACE at"]),
        ("I can to go.", "I can go.", ["to DELETE"]),
        ("My frend came.", "My friend came.", ["frend SPELL friend"]),
        ("Two childs came.", "Two children came.", ["childs PLURAL"]),
        ("I dont go alot.", "I don't go a lot.", ["dont SPLIT", "alot SPLIT"]),
        ("I saw every thing.", "I saw everything.", ["every MERGE"]),
        ("I go always there.", "I always go there.", ["go SWAP"]),
        ("I do n't go .", "I don't go.", []),
    ],
)
def test_tags_lead_to_the_correction(faulty, clean, expected):
    assert list(changes(faulty, clean)) == expected
