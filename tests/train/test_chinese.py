import random
from pathlib import Path

import pytest
import torch

from emendo import Corrector
from emendo.train.corpora import Corpora
from emendo.train.recipe import read_recipe
from emendo.train.tagger import TaggerTask
from emendo.train.trainer import Trainer, trained_weights

FAULTY = "我很高心。你今天在学校。他们也去图书书馆。我今天吃饭在家。你很高兴。"
CLEAN = "我很高兴。你今天在学校学习。他们也去图书馆。我今天在家吃饭。你很高兴。"


@pytest.mark.parametrize("head", ["factored", "gector"])
def test_each_head_learns_every_kind_of_change(command, chinese_workshop, tmp_path, head):
    arguments = ["train", chinese_workshop / "recipe.toml", "--data", chinese_workshop]
    settings = [f"head={head}", "rank=0", "stages.0.epochs=1", "stages.0.data.0.repeat=100"]
    settings += ["stages.0.learning_rate=3e-3", "stages.0.final_learning_rate=0"]
    overrides = [part for setting in settings for part in ("--set", setting)]
    outcome = command(*arguments, "--out", tmp_path, *overrides)
    assert outcome.status == 0, outcome.err
    result = Corrector.load(tmp_path / "model").correct(FAULTY)
    assert result.corrected == CLEAN
    assert [edit.type for edit in result.edits] == ["R:SPELL", "M:OTHER", "U:OTHER", "R:WO"]
    stage = 'name = "more"\nlearning_rate = 1e-5\ndata = [{ path = "train.src" }]'
    start = f"start_from = '{tmp_path / 'model'}'\nprecision = 'fp32'"
    (tmp_path / "more.toml").write_text(f"{start}\n[[stages]]\n{stage}")
    more = ["train", tmp_path / "more.toml", "--data", chinese_workshop, "--out", tmp_path / "more"]
    command(*more, "--set", "language=en").assert_refused("language zh")
    assert command(*more).status == 0
    assert Corrector.load(tmp_path / "more/model").correct(FAULTY).corrected == CLEAN


def test_a_frozen_encoder_stays_as_it_is(chinese_workshop, tmp_path):
    settings = ["rank=0", "stages.0.epochs=1", "stages.0.freeze_encoder=true"]
    recipe = read_recipe(chinese_workshop / "recipe.toml", settings)
    corpora = Corpora(recipe, chinese_workshop)
    trainer = Trainer(recipe, TaggerTask(recipe, corpora), corpora)
    weights = trained_weights(trainer.network)
    before = {name: weight.detach().clone() for name, weight in weights.items()}
    trainer.run(tmp_path / "run.pt", lambda title: None)
    moved = {name.split(".")[0] for name in weights if not torch.equal(weights[name], before[name])}
    assert moved == {"words", "tags"}


def test_held_out_sentences_are_never_trained_on(chinese_workshop, tmp_path):
    (tmp_path / "dev.txt").write_text(
        "1\t他們也去圖書書館!\t没有错误\n2\t我很高兴\t没有错误\n", "utf-8"
    )
    recipe = read_recipe(chinese_workshop / "recipe.toml", [f"held_out=['{tmp_path / 'dev.txt'}']"])
    corpora = Corpora(recipe, chinese_workshop)
    used = {one.source for one in corpora.epoch(recipe.stages[0], random.Random(0))}
    left_out = {one.source for one in corpora.read("train.src")} - used
    assert left_out == {"他们也去图书书馆。", "我很高心。", "我很高兴。"}


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parents[2].glob("recipes/**/*.toml")), ids=str
)
def test_every_recipe_is_valid(path):
    assert read_recipe(path).stages
