import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emendo.errors import InputError
from emendo.text.edit import Edit, apply_edits
from emendo.vote.majority import vote

GOES = Edit(3, 5, "goes", "R:VERB:SVA", alternatives=("went",), message="Agreement")
WENT = Edit(3, 5, "went")
THE = Edit(9, 9, "the ")


def test_a_strict_majority_is_the_default():
    assert vote([[GOES, THE], [GOES], [WENT]]) == (GOES,)
    assert vote([[GOES], [GOES], [], []]) == ()


def test_an_edit_keeps_its_description_and_takes_the_mean_confidence():
    [edit] = vote([[GOES], [Edit(3, 5, "goes", confidence=0.5)]])
    assert (edit.type, edit.message, edit.alternatives) == ("R:VERB:SVA", "Agreement", ("went",))
    assert edit.confidence == 0.75


def test_more_votes_win_a_clash_and_then_the_earlier_system():
    assert vote([[WENT], [GOES], [GOES, THE]], min_votes=1) == (GOES, THE)
    assert vote([[WENT], [GOES]], min_votes=1) == (WENT,)
    assert vote([[Edit(0, 5, "")], [Edit(2, 2, "x")]], min_votes=1) == (Edit(0, 5, ""),)


def test_an_insertion_survives_at_either_end_of_another_edit():
    before, after = Edit(3, 3, "often "), Edit(5, 5, ",")
    assert vote([[GOES], [after], [before]], min_votes=1) == (before, GOES, after)


def test_a_favoured_edit_needs_one_vote_less():
    assert vote([[GOES, THE], [], []], favoured=lambda edit: edit == THE) == (THE,)
    assert vote([[THE], [], [], []], favoured=lambda edit: True) == ()


@pytest.mark.parametrize("min_votes", [0, 3])
def test_an_impossible_number_of_votes_is_refused(min_votes):
    with pytest.raises(InputError, match="from 1 to 2"):
        vote([[], []], min_votes)


@st.composite
def edit_lists(draw):
    cuts = sorted(draw(st.lists(st.integers(0, 8), max_size=8)))
    spans = zip(cuts[::2], cuts[1::2], strict=False)
    return [Edit(start, end, draw(st.sampled_from(["", "x", "y"]))) for start, end in spans]


@settings(derandomize=True, deadline=None)
@given(st.lists(edit_lists(), min_size=1, max_size=5))
def test_any_vote_can_be_applied_and_a_majority_gets_its_way(systems):
    text = "abcdefgh"
    assert set(apply_edits(text, vote(systems, min_votes=1))) <= set(text + "xy")
    packed = systems + [systems[0]] * len(systems)
    assert apply_edits(text, vote(packed)) == apply_edits(text, systems[0])
