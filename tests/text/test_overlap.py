import pytest

from emendo.text.overlap import Overlap

HELD_OUT = Overlap(["I don't know.", "昨天下午我们全家一起去公园看了樱花。", "..."])


@pytest.mark.parametrize(
    ("sentence", "held"),
    [
        ("i do n't know", True),
        ("I don't know why.", False),
        ("听说，下午我们全家一起去公园看, 真好", True),
        ("下午我们全家一起去公园玩", False),
        ("!", False),
    ],
)
def test_a_sentence_overlaps_by_a_run_or_as_a_whole(sentence, held):
    assert (sentence in HELD_OUT) == held
