"""Damaged folders, downloads and caches, tried on a tiny trained model."""

import json
import os
import shutil
import subprocess
import sys

import huggingface_hub
import pytest

from emendo import Corrector, ModelError

FAULTY, CLEAN = "The cat walk here.", "The cat walks here."
PAGE = b"<!doctype html><html><body>Please sign in</body></html>"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EMENDO_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def model(tiny_model, tmp_path, cache):
    return shutil.copytree(tiny_model, tmp_path / "model")


def folders_in(cache):
    return [path for path in cache.glob("*") if path.is_dir()]


def change_settings(model, change):
    settings = json.loads((model / "model.json").read_text())
    change(settings)
    (model / "model.json").write_text(json.dumps(settings))


@pytest.mark.parametrize("damage", ["missing", "cut", "page"])
@pytest.mark.parametrize("name", ["model.json", "weights.safetensors", "tags.onnx", "words.onnx"])
def test_a_broken_folder_is_one_line_and_caches_nothing(command, model, cache, name, damage):
    data = (model / name).read_bytes()
    (model / name).unlink()
    if damage != "missing":
        (model / name).write_bytes(PAGE if damage == "page" else data[: len(data) // 2])
    command("correct", "--model", model, stdin=FAULTY).assert_refused(model, name)
    assert folders_in(cache) == []


@pytest.mark.parametrize(
    ("change", "mention"),
    [
        (lambda settings: settings.update(format=2), "newer Emendo"),
        (lambda settings: settings.pop("controls"), "controls"),
        (lambda settings: settings["controls"].update(rounds="many"), "rounds"),
        (lambda settings: settings["base"].update(name="gone"), "gone"),
        (lambda settings: settings["base"].update(sha256="0"), "not the base"),
    ],
)
def test_bad_settings_are_named(command, model, change, mention):
    change_settings(model, change)
    command("correct", "--model", model, stdin=FAULTY).assert_refused(mention)


@pytest.mark.parametrize("damaged", ["model.safetensors", "tokenizer.json"])
@pytest.mark.parametrize("heals", [True, False])
def test_a_damaged_download_is_fetched_again(model, workshop, cache, monkeypatch, damaged, heals):
    bad = model.parent / damaged
    bad.write_bytes(PAGE)

    def download(repository, name, revision, force_download):
        assert (repository, revision) == ("some/base", "abc123")
        return (
            bad if name == damaged and not (force_download and heals) else workshop / "base" / name
        )

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    change_settings(model, lambda own: own["base"].update(name="some/base", revision="abc123"))
    if heals:
        assert Corrector.load(model).correct(FAULTY).corrected == CLEAN
    else:
        with pytest.raises(ModelError, match=f"{damaged}: damaged"):
            Corrector.load(model)
    assert len(folders_in(cache)) == heals


def test_a_damaged_cache_is_built_again(model, cache):
    Corrector.load(model)
    (built,) = folders_in(cache)
    (built / "tags.onnx").write_bytes(PAGE)
    built.with_suffix(".part").mkdir()  # as a killed run leaves it
    assert Corrector.load(model).correct(FAULTY).corrected == CLEAN
    assert folders_in(cache) == [built]


def test_first_runs_at_once(model, cache):
    (model.parent / "essay.txt").write_text(FAULTY)
    arguments = [sys.executable, "-m", "emendo", "correct", "--model", model, "essay.txt"]
    runs = [
        subprocess.Popen(arguments, stdout=subprocess.PIPE, cwd=model.parent, env=os.environ)
        for _ in range(3)
    ]
    assert [run.communicate()[0] for run in runs] == [CLEAN.encode()] * 3
    assert len(folders_in(cache)) == 1


def test_a_cache_that_cannot_be_written_is_named(command, model, cache):
    cache.write_text("a file")
    command("correct", "--model", model, stdin=FAULTY).assert_refused(cache, "EMENDO_CACHE")
