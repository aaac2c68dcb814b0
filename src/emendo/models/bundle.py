"""Copy a model with all that it needs, for a machine with no network and no cache."""

import shutil
from dataclasses import replace
from pathlib import Path

from emendo.errors import InputError
from emendo.formats.files import atomic
from emendo.models.base import base_location, base_weights, fetch, tokenizer_file
from emendo.models.build import build
from emendo.models.cache import built_name
from emendo.models.folder import CARD, ModelFolder

_BASE = "base"


def bundle(model: ModelFolder, folder: Path) -> Path:
    """Write the model, its base and its int8 form to a new folder inside `folder`."""
    target = folder / model.path.resolve().name
    if target.exists():
        raise InputError(f"{target}: it exists already: remove it, or choose another --out")
    folder.mkdir(parents=True, exist_ok=True)
    with atomic(target) as scratch:
        scratch.mkdir()
        for file in [*model.files(), *model.path.glob(CARD)]:
            place = scratch / file.relative_to(model.path)
            place.parent.mkdir(exist_ok=True)
            shutil.copyfile(file, place)
        copy = replace(model, path=scratch)
        if model.base.tensors:
            (scratch / _BASE).mkdir()
            config = fetch(base_location(model), model.base.revision, "config.json")
            for file in (base_weights(model), tokenizer_file(model), config):
                shutil.copyfile(file, scratch / _BASE / file.name)
            copy = replace(copy, base=replace(model.base, name=_BASE, revision=None))
        copy.save_settings()
        build(copy, "int8", scratch / built_name(copy, "int8"))
    return target
