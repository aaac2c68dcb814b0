import random
import shutil
import tracemalloc
from collections import Counter
from itertools import chain
from pathlib import Path

import pytest
import torch

from emendo import Corrector, InputError
from emendo.formats.corpora import read_corpus
from emendo.train.corpora import Corpora
from emendo.train.recipe import read_recipe
from emendo.train.run import train
from emendo.train.streams import stream_corpus
from emendo.train.tagger import TaggerTask
from emendo.train.trainer import Trainer

STREAM = ("stages.0.data.0.stream=true", "stages.0.window=50")


def trainer_for(folder, *overrides):
    recipe = read_recipe(folder / "recipe.toml", overrides)
    corpora = Corpora(recipe, folder)
    return Trainer(recipe, TaggerTask(recipe, corpora), corpora)


def windows_of(folder, *overrides, seed="0", first=0):
    recipe = read_recipe(folder / "recipe.toml", overrides)
    _, windows = Corpora(recipe, folder).windows(recipe.stages[0], seed, first)
    return ([one.source for one in sentences] for sentences, _ in windows)


def run_until(trainer, checkpoint, epoch, step):
    take = trainer.step

    def take_until_cut(*arguments):
        if (trainer.progress.epoch, trainer.progress.step) == (epoch, step):
            raise KeyboardInterrupt
        return take(*arguments)

    trainer.step = take_until_cut
    with pytest.raises(KeyboardInterrupt):
        trainer.run(checkpoint, lambda title: None)


def assert_same_weights(one, other):
    ours, theirs = one.final_weights(), other.final_weights()
    assert all(torch.equal(ours[name], theirs[name]) for name in theirs)


@pytest.fixture
def folder(workshop, tmp_path):
    for name in ("recipe.toml", "pairs.tsv"):
        shutil.copy(workshop / name, tmp_path)
    return tmp_path


def test_a_streamed_run_learns(folder):
    recipe = read_recipe(folder / "recipe.toml", [*STREAM, "dev.paths=[]"])
    corrector = Corrector.load(train(recipe, folder, folder / "run"))
    assert corrector.correct("The cat walk here.").corrected == "The cat walks here."


def test_windows_hold_every_sentence_once_and_share_out_each_source(folder):
    (folder / "few.tsv").write_text("".join(f"X {n}\tX {n}.\n" for n in range(8)))
    data = "stages.0.data=[{path='pairs.tsv', stream=true}, {path='few.tsv', repeat=2}]"
    windows = list(windows_of(folder, data, "stages.0.window=52"))
    assert [(len(one), sum(text[0] == "X" for text in one)) for one in windows] == [(52, 4)] * 4
    expected = [one.source for one in read_corpus(folder / "pairs.tsv", "en")]
    assert Counter(chain(*windows)) == Counter(expected + [f"X {n}" for n in range(8)] * 2)


def test_a_stream_is_sampled_filtered_and_corrupted_afresh(folder):
    (folder / "held.txt").write_text("The cat walks here.\n")
    options = [*STREAM, "held_out=['held.txt']", "stages.0.data.0.erroneous_only=true"]
    kept = list(chain(*windows_of(folder, *options)))
    assert (len(kept), "The cat walk here." in kept) == (95, False)
    options = [*STREAM, "stages.0.data.0.sentences=120", "stages.0.data.0.corrupt=3"]
    drawn = list(windows_of(folder, *options))
    assert list(map(len, drawn)) == [40, 40, 40]
    assert list(windows_of(folder, *options, first=1)) == drawn[1:]
    assert list(windows_of(folder, *options, seed="1")) != drawn


@pytest.mark.parametrize("step", [2, 3, 5])
def test_a_resumed_stream_ends_with_the_same_bits(folder, step):
    settings = (*STREAM, "stages.0.epochs=2", "checkpoint_steps=1", "dropout=true")
    settings += ("stages.0.final_learning_rate=0", "stages.0.data.0.corrupt=2")
    whole, resumed = trainer_for(folder, *settings), trainer_for(folder, *settings)
    whole.run(folder / "whole.pt", lambda title: None)
    run_until(trainer_for(folder, *settings), folder / "cut.pt", 1, step)
    resumed.resume(folder / "cut.pt")
    assert resumed.progress.window > 0 or step < 5
    resumed.run(folder / "cut.pt", lambda title: None)
    assert_same_weights(resumed, whole)


def test_a_checkpoint_from_before_streaming_resumes(folder):
    settings = ("stages.0.epochs=1", "checkpoint_steps=1")
    whole, resumed = trainer_for(folder, *settings), trainer_for(folder, *settings)
    whole.run(folder / "whole.pt", lambda title: None)
    run_until(trainer_for(folder, *settings), folder / "cut.pt", 0, 3)
    state = torch.load(folder / "cut.pt")
    stage = state["recipe"]["stages"][0]
    del stage["window"], stage["data"][0]["stream"]
    for key in ("window", "window_start", "streamed"):
        del state["progress"][key]
    torch.save(state, folder / "cut.pt")
    resumed.resume(folder / "cut.pt")
    resumed.run(folder / "cut.pt", lambda title: None)
    assert_same_weights(resumed, whole)


def test_a_stage_that_does_not_stream_is_one_window_with_the_epochs_seed(folder):
    recipe = read_recipe(folder / "recipe.toml")
    epoch = Corpora(recipe, folder).epoch(recipe.stages[0], random.Random("0"))
    assert list(windows_of(folder, "stages.0.window=5")) == [[one.source for one in epoch]]


def test_changed_data_is_not_resumed(folder):
    settings = (*STREAM, "checkpoint_steps=1")
    run_until(trainer_for(folder, *settings), folder / "cut.pt", 0, 3)
    with (folder / "pairs.tsv").open("a") as file:
        file.write("The cat.\tThe cat.\n")
    (resumed := trainer_for(folder, *settings)).resume(folder / "cut.pt")
    with pytest.raises(InputError, match="from 192 sentences to 193"):
        resumed.run(folder / "cut.pt", lambda title: None)


def test_ten_times_the_data_needs_no_more_memory(folder):
    def peak(rows):
        (folder / "pairs.tsv").write_text(f"{'a' * 999}\t{'b' * 999}\n" * rows)
        tracemalloc.start()
        try:
            assert sum(map(len, windows_of(folder, *STREAM))) == rows
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(30_000) < 1.5 * peak(3_000)


@pytest.mark.parametrize(
    ("name", "language", "text"),
    [
        ("a.tsv", "en", "source\ttarget\r\nHe go.\tHe goes.\r\n\r\nFine.\tFine.\r\n"),
        ("a.m2", "en", "S He go .\nA 1 2|||R:VERB:SVA|||goes|||REQUIRED|||-NONE-|||0\n\nS Yes .\n"),
        ("a.txt", "en", "It rains. We stay in.\n\nSo it goes.\n"),
        ("a.src", "en", "He go.\nFine.\n"),
        (
            "a.tsv",
            "zh",
            "1\t我很高心。\t我很高兴。\t我高兴。\n2\t你好。\t没有错误\n3\t啊啊\t无法标注\n",
        ),
    ],
)
def test_a_stream_gives_what_reading_whole_does(tmp_path, name, language, text):
    (path := tmp_path / name).write_bytes(text.encode("utf-16"))
    (tmp_path / "a.tgt").write_text("He goes.\nFine.\n")
    assert list(stream_corpus(path, language)) == list(read_corpus(path, language)) != []


@pytest.mark.parametrize(("name", "mention"), [("a.tsv", "a.tsv:3"), ("a.xz", "can be streamed")])
def test_a_bad_stream_is_refused_before_training(command, folder, name, mention):
    (folder / name).write_text("a\tb\nc\td\ne\n")
    settings = ["--set", STREAM[0], "--set", f"stages.0.data.0.path={name}"]
    arguments = [folder / "recipe.toml", "--data", folder, "--out", folder / "run"]
    command("train", *arguments, *settings).assert_refused(mention)


def test_the_full_size_recipe_streams_c4():
    recipe = read_recipe(Path(__file__).parents[2] / "recipes/c4-200m.toml")
    assert [source.stream for source in recipe.stages[0].data] == [True]
