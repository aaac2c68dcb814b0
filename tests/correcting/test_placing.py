"""Changes given directly, so that each way to edit is met whatever the model does."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emendo.correcting.corrector import Corrector
from emendo.correcting.rounds import Tagging
from emendo.languages.english.guards import allows
from emendo.languages.english.words import find_words
from emendo.models.folder import Controls
from emendo.models.proposals import Proposals
from emendo.text.change import Change


class Scripted:
    """Stands where the network does, and proposes what a function of the words says."""

    def __init__(self, script):
        self.script = script

    def propose(self, sentences):
        found = []
        for shown in sentences:
            words = [word for word, _ in shown]
            changes = tuple(change for change in self.script(words) if allows(words, change))
            found.append(Proposals(changes, 1.0))
        return found


def corrected(text, *rules, layout="markdown", rounds=1):
    """A rule is `before [old>new] after`."""

    def script(words):
        for rule in rules:
            before, old, new, after = (part.split() for part in re.split(r"[\[>\]]", rule))
            wanted = before + old + after
            for at in range(len(words)):
                if words[at : at + len(wanted)] == wanted:
                    yield Change(at + len(before), len(old), tuple(new), "OTHER", 0.9)

    return Corrector([Tagging(Scripted(script), Controls(rounds=rounds))]).correct(
        text, layout=layout
    )


@pytest.mark.parametrize(
    ("text", "rule", "expected"),
    [
        ("Many country.", "[country>countries]", "Many countries."),
        ("I saw  cat.", "[>a] cat", "I saw  a cat."),
        ("I saw\ncat.", "[>a] cat", "I saw\na cat."),
        ("I saw the\ncat.", "[the>]", "I saw\ncat."),
        ("I saw\n  the cat.", "[the>]", "I saw\n  cat."),
        ("I saw\nthe\ncat.", "[the>]", "I saw\nthe\ncat."),
        ("However we go.", "However [>,]", "However, we go."),
        ("**However** we go.", "However [>,]", "**However**, we go."),
        ("See [docs](u) now.", "[>the] docs", "See the [docs](u) now."),
        ("I saw **the** cat.", "[the>]", "I saw **the** cat."),
        ("I saw **the cat**.", "[the>]", "I saw **cat**."),
        ("I saw **cat the** now.", "[the>]", "I saw **cat** now."),
        ("I know,\nthat it is.", "[,>]", "I know\nthat it is."),
        ("I know , that it is.", "[,>]", "I know that it is."),
        ("Get tea,milk now.", "[,>]", "Get tea milk now."),
        ("Get tea,milk now.", "[,>and]", "Get tea and milk now."),
        ("Get tea and milk.", "[and>,]", "Get tea, milk."),
        ("Go to it to.", "it [to>]", "Go to it."),
        ("A well known cat.", "well [>-]", "A well-known cat."),
        ("A well\nknown cat.", "well [>-]", "A well\nknown cat."),
        ("A cat-food bag.", "[->]", "A cat food bag."),
        ("The people are kind.", "[The>]", "People are kind."),
        ("Cat is here.", "[>the] Cat", "The cat is here."),
        ("London is here.", "[>the] London", "The London is here."),
        ("We go, it is late.", "[,>.]", "We go. It is late."),
        ("Always I go.", "[Always I>I Always]", "I always go."),
        ("He don't go.", "[do>does]", "He doesn't go."),
        ("He don’t go.", "[do>does]", "He doesn’t go."),
        ("He don't go.", "[do>will]", "He won't go."),
        ("I don't going.", "[do>am]", "I am not going."),
        ("He can't go.", "[n't>not]", "He can not go."),
        ("He won't go.", "[n't>]", "He will go."),
        ("It's tail is long.", "[It 's>Its]", "Its tail is long."),
        ("It's late.", "['s>was]", "It was late."),
        ("My friend car.", "friend [>'s]", "My friend's car."),
        ('He said "cat is here".', "[>the] cat", 'He said "the cat is here".'),
        ('He said "go home" today.', "home [>now]", 'He said "go home now" today.'),
        ("See (cat) now.", "[>a] cat", "See (a cat) now."),
        ("Use a `int` here.", "[a>an]", "Use a `int` here."),
        ("I like tea and milk.", "[tea>]", "I like tea and milk."),
        ("I like tea tea.", "[tea>]", "I like tea."),
        ("I like colour.", "[colour>color]", "I like colour."),
        ("# Big title", "title [>.]", "# Big title"),
        ("- One. An item", "item [>.]", "- One. An item"),
        ("We left. It was late", "late [>.]", "We left. It was late."),
    ],
)
def test_a_change_keeps_the_text_round_it(text, rule, expected):
    assert corrected(text, rule).corrected == expected


def test_rounds_compose_into_edits_of_the_original():
    result = corrected("He goed home.", "[goed>go]", "He [go>went]", rounds=3)
    assert [(e.start, e.end, e.original, e.replacement) for e in result.edits] == [
        (3, 7, "goed", "went")
    ]


def test_a_change_that_is_undone_leaves_no_edit():
    assert corrected("He go home.", "[go>went]", "[went>go]", rounds=5).edits == ()


def test_neighbouring_words_get_an_edit_each():
    result = corrected("It is a informations.", "[a>some]", "[informations>information]", rounds=2)
    assert [edit.original for edit in result.edits] == ["a", "informations"]


def test_tokens_stay_apart():
    rules = ("However [>,]", "[ca>will]", "well [>-]", "see [the>]", "cat [>.]")
    result = corrected("However I ca n't see the well known cat", *rules, layout="tokenized")
    assert result.corrected == "However , I wo n't see well - known cat ."
    assert corrected("Tea- milk .", "[->,]", layout="tokenized").corrected == "Tea , milk ."


NEW_WORDS = [(), ("the",), ("goes",), (",",), (".",), ("-",), ("'s",), ("n't",), ("a", "lot")]
PROTECTED = ["`git chekout`", "https://example.org/teh?a=b", "me@example.org", "src/a/teh.py"]
PROTECTED += ["3.14", "Доброе", "🎉", "$x + y$", "&amp;", "](teh)", "**", "(", ")", '"']
PARTS = [*"He go to the school I don't can't it's well-known However , . ?".split()] * 2
PARTS += [*PROTECTED[:9], "[some text](teh)", "**bold word**", "(an aside)", '"a quote"']
GAPS = [" "] * 12 + ["  ", "\t", "\n", "\r\n", "\n\n", "\n- ", "\n\n# ", ", ", ". "]
documents = st.lists(st.tuples(st.sampled_from(PARTS), st.sampled_from(GAPS)), max_size=25).map(
    lambda pairs: "".join(part + gap for part, gap in pairs)
)


def reckless(seed):
    def script(words):
        rng = random.Random(f"{seed}{words}")
        for at in range(len(words) + 1):
            taken, new = rng.choice([0, 1, 1, 2]), rng.choice(NEW_WORDS)
            if rng.random() < 0.3 and at + taken <= len(words) and (taken or new):
                yield Change(at, taken, new, "OTHER", rng.uniform(0.6, 0.99))

    return Corrector([Tagging(Scripted(script), Controls(rounds=3))])


@settings(max_examples=600)
@given(documents, st.integers(0, 99), st.sampled_from(["text", "markdown"]))
def test_any_changes_give_sound_edits_and_spare_what_is_protected(text, seed, layout):
    result = reckless(seed).correct(text, layout=layout)
    rebuilt = text
    for edit in reversed(result.edits):
        assert edit.original == text[edit.start : edit.end] != edit.replacement
        rebuilt = rebuilt[: edit.start] + edit.replacement + rebuilt[edit.end :]
    assert all(a.end <= b.start for a, b in zip(result.edits, result.edits[1:], strict=False))
    assert rebuilt == result.corrected
    assert re.findall(r"[\r\n]", rebuilt) == re.findall(r"[\r\n]", text)
    assert [rebuilt.count(span) for span in PROTECTED] == [text.count(span) for span in PROTECTED]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PARTS[:12]), min_size=1, max_size=14), st.integers(0, 99))
def test_any_changes_keep_single_spaces_between_tokens(parts, seed):
    line = " ".join(word.text for word in find_words(" ".join(parts)))
    result = reckless(seed).correct(line, layout="tokenized").corrected
    assert result == " ".join(result.split())
    known = {*line.lower().split(), *(word for new in NEW_WORDS for word in new), "can", "not"}
    assert set(result.lower().split()) <= known


@given(st.text(max_size=80), st.sampled_from(["text", "markdown", "sentence", "tokenized"]))
def test_any_text_is_taken(text, layout):
    result = reckless(0).correct(f"He go {text}\ud800", layout=layout)
    assert result.corrected.count("\ud800") == 1
    assert all(edit.original == result.source[edit.start : edit.end] for edit in result.edits)
