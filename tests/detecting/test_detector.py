import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import emendo
from emendo.models.runtime import Runtime


def errors(text, **options):
    return [(token.text, token.type) for token in emendo.detect(text, **options).errors]


def test_a_wrong_word_and_the_word_after_a_missing_one():
    assert errors("We recieved it. It is very good idea.") == [
        ("recieved", "R:SPELL"),
        ("very", "M:DET"),
    ]
    assert errors("Run `git chekout` now.\n\nIch habe heute leider keine Zeit.") == []


def test_tokens_have_their_places_in_markup_and_in_a_long_sentence():
    text = "🎉 **We** saw " + "a cat, " * 200 + "and we recieved it."
    tokens = [token for one in emendo.detect(text, layout="markdown").sentences for token in one]
    assert all(text[token.start : token.end] == token.text for token in tokens)
    assert "".join(token.text for token in tokens) == "".join(text.replace("*", "").split())
    assert tokens[-3].wrong


def test_many_texts_keep_their_order_and_cost_one_pass(monkeypatch):
    tagged, tag = [], Runtime.run
    monkeypatch.setattr(
        Runtime, "run", lambda self, batch: tagged.extend(batch) or tag(self, batch)
    )
    monkeypatch.setattr(Runtime, "name_words", None)
    texts = ["We recieved it. It is fine.", "", "They has a dog."]
    found = list(emendo.Detector.load("en").detect_many(texts))
    assert [(one.source, len(one.sentences), len(one.errors)) for one in found] == [
        (texts[0], 2, 1),
        ("", 0, 0),
        (texts[2], 1, 1),
    ]
    assert len(tagged) == 3


@pytest.mark.parametrize(
    "text",
    [
        "We recieved a well-known book .\nYes .\n",
        "We\tc\r\nrecieved\tc\r\na\tc\r\nwell-known\tc\r\nbook\tc\r\n.\tc\r\n\r\nYes\ti\r\n.\tc\r\n",
        "S We recieved a well-known book .\n\nS Yes .\n",
    ],
)
def test_given_tokens_are_kept(command, text):
    rows = "We\tc\nrecieved\ti\na\tc\nwell-known\tc\nbook\tc\n.\tc\n\nYes\tc\n.\tc\n\n"
    assert command("detect", "--tokenized", stdin=text).out == rows


def test_json_and_bad_use(command):
    (line,) = command("detect", "--format", "json", stdin="We recieved it.").out.splitlines()
    token = json.loads(line)["tokens"][1]
    assert token.pop("probability") > 0.9
    assert token == {"text": "recieved", "start": 3, "end": 11, "type": "R:SPELL", "wrong": True}
    command("detect", "--model", "en", "--model", "en", stdin="Hi.").assert_refused("one tagger")
    command("detect", "--model", "en", "--lang", "zh", stdin="Hi.").assert_refused("no model")


def test_detecting_and_correcting_at_once_keep_to_the_threads(monkeypatch):
    corrector, free, run = emendo.Corrector.load("en", threads=1), threading.Lock(), Runtime.run

    def run_alone(self, batch):
        assert free.acquire(blocking=False)
        try:
            time.sleep(0.01)
            return run(self, batch)
        finally:
            free.release()

    monkeypatch.setattr(Runtime, "run", run_alone)
    texts = [f"We recieved {n} letters." for n in range(2, 10)]
    with ThreadPoolExecutor(16) as pool:
        marked = pool.map(corrector.detector().detect, texts)
        corrected = pool.map(corrector.correct, texts)
    assert {token.text for one in marked for token in one.errors} == {"recieved"}
    assert {edit.replacement for one in corrected for edit in one.edits} == {"received"}
