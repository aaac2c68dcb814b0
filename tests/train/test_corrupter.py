from pathlib import Path

import pytest

from emendo.jobs import Runner
from emendo.models.folder import find_model
from emendo.synthesize.corrupting import corrupt
from emendo.train.recipe import read_recipe
from emendo.train.run import train

RECIPE = Path(__file__).parents[2] / "recipes/errors.toml"
NOUNS, VERBS = "cat dog man girl boy bird".split(), "walks runs sings eats".split()
CLEAN = [f"The {noun} {verb} here." for noun in NOUNS for verb in VERBS]


@pytest.fixture(scope="module")
def corrupter(workshop, tmp_path_factory):
    """These writers take every animal for a bird, drop `here`, and say `now` too often."""
    folder = tmp_path_factory.mktemp("corrupter")
    rows = [(one.replace(" here", ""), one) for one in CLEAN]
    rows += [(one.replace("here", "here now"), one) for one in CLEAN]
    rows += [(one.replace(word, "bird"), one) for one in CLEAN for word in ("cat", "dog")] * 2
    (folder / "pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in rows))
    settings = ["kind=corrupter", "rank=0", "stages.0.epochs=1", "stages.0.data.0.repeat=25"]
    settings += ["stages.0.learning_rate=5e-3", "stages.0.final_learning_rate=0"]
    return train(read_recipe(workshop / "recipe.toml", settings), folder, folder / "run")


@pytest.mark.parametrize("checked", [True, False])
@pytest.mark.parametrize(
    ("tag", "faulty"),
    [
        ("NOUN", "The bird runs here."),
        ("M:ADV", "The dog runs."),
        ("U:ADV", "The dog runs here now."),
    ],
)
def test_it_errs_as_its_writers_did(corrupter, tag, faulty, checked):
    pairs = list(corrupt(["The dog runs here."] * 20, tag=tag, model=corrupter, checked=checked))
    assert {one.corrected for one in pairs} == {"The dog runs here."}
    assert sum(one.source == faulty for one in pairs) >= 17


def test_a_type_that_it_never_saw_is_left_to_the_rules(corrupter):
    assert not any("SPELL" in name for name in find_model(corrupter).types)
    (pair,) = corrupt(["The elephant runs here."], tag="SPELL", model=corrupter)
    assert [edit.type for edit in pair.edits] == ["R:SPELL"]


def test_workers_change_nothing(corrupter):
    def made(jobs):
        options = {"tag": "ADV", "model": corrupter, "checked": False, "runner": Runner(jobs)}
        return list(corrupt(CLEAN * 25, **options))

    assert made(1) == made(2)


def test_each_kind_of_model_keeps_to_its_job(command, corrupter, tiny_model):
    command("correct", "--model", corrupter, stdin="Hi.").assert_refused("cannot correct")
    command("detect", "--model", corrupter, stdin="Hi.").assert_refused("cannot detect")
    command("corrupt", "--model", tiny_model, stdin="Hi.").assert_refused("cannot make errors")
    command("corrupt", "--model", corrupter, "--lang", "de").assert_refused("in en, not de")


def test_another_language_from_a_users_pairs(command, make_base, tmp_path):
    clean = [f"Ich helfe dem {noun} heute." for noun in ("Mann", "Lehrer", "Freund", "Hund")]
    make_base(tmp_path / "base", sorted({"den", ".", *" ".join(clean).replace(".", "").split()}))
    rows = "".join(f"{one.replace('dem', 'den')}\t{one}\n" for one in clean)
    (tmp_path / "pairs.tsv").write_text(rows * 40)
    settings = ["language=de", f"base={tmp_path / 'base'}", "precision=fp32", "batch_tokens=64"]
    settings += ["stages.0.learning_rate=1e-2", "stages.0.warmup_steps=0"]
    arguments = [part for setting in settings for part in ("--set", setting)]
    done = command("train", RECIPE, "--data", tmp_path, "--out", tmp_path, *arguments)
    assert done.status == 0, done.err
    made = command("corrupt", "--model", tmp_path / "model", "--tag", "DET", stdin=clean[0])
    assert made.out == f"Ich helfe den Mann heute.\t{clean[0]}\n"


def test_chinese_from_a_users_pairs(chinese_workshop, tmp_path, monkeypatch):
    monkeypatch.setenv("EMENDO_CHERRANT_DATA", str(Path(__file__).parents[1] / "annotate/tables"))
    settings = ["kind=corrupter", "rank=0", "stages.0.epochs=1", "stages.0.data.0.repeat=30"]
    settings += ["stages.0.learning_rate=5e-3", "stages.0.final_learning_rate=0", "dev.paths=[]"]
    model = train(
        read_recipe(chinese_workshop / "recipe.toml", settings), chinese_workshop, tmp_path
    )
    pairs = corrupt(["你今天很高兴。"] * 20, tag="S", model=model)
    assert sum(one.source == "你今天很高心。" for one in pairs) >= 17
