"""What users of other correctors have reported, with the shipped model and default settings."""

import gc
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import emendo
from emendo import InputError
from emendo.correcting.corrector import Corrector
from emendo.correcting.rounds import Tagging
from emendo.models.folder import find_model
from emendo.models.loading import load_network
from emendo.models.proposer import Proposer
from emendo.text.tags import CATEGORIES

FIXED = [
    ("She has visited many different country.", "She has visited many different countries."),
    ("He go", ("He goes", "He went")),
    ('She wrote "Доброе утро" and then leave.', 'She wrote "Доброе утро" and then left.'),
    ("🎉🎉 We recieved it.", "🎉🎉 We received it."),
    ("The list of items are long.", "The list of items is long."),
    ("We have went there.", ("We have gone there.", "We went there.", "We have been there.")),
    (
        "My two brothers\r\noften goes to\r\nthe cinema.",
        "My two brothers\r\noften go to\r\nthe cinema.",
    ),
    ("We dont know.", "We don't know."),
    ("I am writting to my frend.", "I am writing to my friend."),
    ("I wore a red shrt.", "I wore a red shirt."),
    ("It was a very shrt visit.", "It was a very short visit."),
]
UNCHANGED = [
    'He said,\t"It\'s fine  (really)."\r\n\r\n\tShe  agreed.',
    "Thandiwe Okonjo met Siobhan in Tiruppur.",
    "李坐明和王在兴参加了会议。",
    "Upload the podcast to the webinar dashboard.",
    "The colour of the theatre is grey. The color of the theater is gray.",
    "Run `git chekout main` and see <https://example.org/teh>.",
    "Send /usr/teh/recieve.txt to teh@exmaple.org before 10:30, and pay 1,234.50 for it.",
    "A tool that lets you sort files.",
    "# How to install the package\n\n- Download the files\n- Open the folder\n",
    "How to install the package\n\nIt is easy.",
    "Dear Dr. Wu,\nI hope you are well.\n\n> He go home\n> and sleep.\n\nBest regards,\nSam",
    "As Li et al. (2019, p. 4) show in Fig. 3, p < .05 [12].",
    "Ich habe heute leider keine Zeit, weil ich arbeiten muss.",
    "",
    " \n\t\r\n",
]


@pytest.mark.parametrize(("text", "expected"), FIXED)
def test_is_fixed(corrector, text, expected):
    assert corrector.correct(text).corrected in (
        [expected] if isinstance(expected, str) else expected
    )


@pytest.mark.parametrize("text", UNCHANGED)
def test_is_unchanged(corrector, text):
    assert corrector.correct(text).edits == ()


def test_the_end_of_a_long_sentence_is_seen(corrector):
    start = "Every day " + "she reads a book and he writes a letter, " * 67
    result = corrector.correct(start + "and he go home.")
    assert len(result.source.split()) > 600
    assert result.corrected.endswith("he goes home.")
    assert result.corrected.count("reads a book") == 67


def test_an_edit_describes_itself():
    (edit,) = emendo.correct("🎉🎉 We recieved it.").edits
    assert (edit.start, edit.end, edit.original, edit.type) == (6, 14, "recieved", "R:SPELL")
    assert 0.5 < edit.confidence < 1
    assert "“received” instead of “recieved”" in edit.message


def test_agreement_is_named_and_has_alternatives(corrector):
    (edit,) = corrector.correct("She go to school every day.").edits
    assert (edit.replacement, edit.type) == ("goes", "R:VERB:SVA")
    (edit,) = corrector.correct("She go to school.").edits
    assert {"goes", "went"} <= {edit.replacement, *edit.alternatives}


def test_a_result_does_not_depend_on_its_batch_or_thread():
    model = find_model("en")
    forgetful = Corrector(
        [Tagging(Proposer(load_network(model, 1), 2, remembered=0), model.controls)]
    )
    words = "cat dog man idea car book town plan".split()
    texts = [text for text, _ in FIXED] + [
        f"This {a} have a {b}s." for a in words for b in words[:3]
    ]
    alone = [forgetful.correct(text) for text in texts]
    assert sum(bool(result.edits) for result in alone) > 20
    for seed in range(5):
        order = random.Random(seed).sample(range(len(texts)), 20)
        assert list(forgetful.correct_many(texts[n] for n in order)) == [alone[n] for n in order]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(forgetful.correct, texts)) == alone


def test_a_repeated_sentence_is_run_once(monkeypatch):
    model, seen = find_model("en"), []
    runtime = load_network(model, 1)
    tag = runtime.tag
    monkeypatch.setattr(runtime, "tag", lambda batch: seen.extend(batch) or tag(batch))
    result = Corrector([Tagging(Proposer(runtime, 1), model.controls)]).correct(
        "We recieved it. " * 50
    )
    assert len(result.edits) == 50
    assert len(seen) == 2  # the sentence, and its correction


def test_memory_is_flat_over_many_calls():
    model = find_model("en")
    corrector = Corrector(
        [Tagging(Proposer(load_network(model, 1), 1, remembered=50), model.controls)]
    )

    def blocks_after(calls, first):
        for call in range(calls):  # 200 new sentences in each 5,000 calls
            corrector.correct(f"We recieved {first + call // 25} cats.")
        gc.collect()
        return sys.getallocatedblocks()

    before = blocks_after(5_000, 100)
    assert blocks_after(5_000, 300) - before < 2_500  # the pieces of 200 new numbers, at most


def test_many_texts_are_read_lazily(corrector):
    endless = iter(lambda: "We recieved it.", None)
    assert next(corrector.correct_many(endless)).corrected == "We received it."


def test_preferences_hold_for_one_call(corrector):
    text = "We recieved many letter from the Acme corp."
    assert corrector.correct(text, keep=["RECIEVED"]).corrected.startswith(
        "We recieved many letters"
    )
    assert corrector.correct(text, ignore=["noun"]).corrected.startswith("We received many letter ")
    assert corrector.correct(text, min_confidence=1).corrected == text
    rules = {"recieved": "got", "acme corp": "ACME Ltd"}
    result = corrector.correct(text, replace=rules, min_confidence=1)
    assert result.corrected == "We got many letter from the ACME Ltd."
    with pytest.raises(InputError, match="GRAMMAR is not an error type"):
        corrector.correct(text, ignore=["grammar"])


PROSE = (
    "He go to school . I recieved a letters , and she like it Their is many informations".split()
)
SPANS = ["`teh go`", "https://a.org/teh", "teh@a.org", "./teh/go.py", "1,234.5", "Доброе"]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(PROSE + SPANS + ["\n", "\r\n\r\n"]), max_size=20))
def test_the_models_edits_are_sound(corrector, parts):
    text = " ".join(parts)
    result = corrector.correct(text)
    assert all(a.end <= b.start for a, b in zip(result.edits, result.edits[1:], strict=False))
    for edit in result.edits:
        assert edit.original == text[edit.start : edit.end]
        assert edit.type[:2] in ("M:", "R:", "U:")
        assert edit.type[2:] in CATEGORIES
    for kept in [*SPANS, "\n", "\r"]:
        assert result.corrected.count(kept) == text.count(kept)
