"""Gather the sentences of each epoch from a recipe's files."""

import glob
import random
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from emendo.errors import InputError
from emendo.formats.essays import read_essays
from emendo.formats.m2 import read_m2
from emendo.formats.misspellings import read_misspellings
from emendo.formats.prose import read_prose
from emendo.formats.tsv import read_tsv
from emendo.synthesize.english import Corrupter
from emendo.synthesize.patterns import Patterns
from emendo.text.edit import Correction, Edit, apply_edits, shift_edits
from emendo.text.tags import UNCORRECTED
from emendo.train.recipe import Recipe, Source, Stage

_READERS = {".m2": read_m2, ".json": read_essays, ".jsonl": read_essays, ".tsv": read_tsv}


class Corpora:
    """The data of one recipe, under one folder."""

    def __init__(self, recipe: Recipe, folder: Path) -> None:
        self._recipe, self._folder = recipe, folder
        self._read: dict[tuple[Path, str], list[Correction]] = {}

    def check(self) -> None:
        """Read every file now, so that a bad one does not end a run that is hours old."""
        noise, dev = self._recipe.noise, self._recipe.dev
        sources = [source for stage in self._recipe.stages for source in stage.data]
        self.find(*(source.path for source in sources), *noise.misspellings)
        self.read(*dev.paths, *dev.false_alarm_paths, *noise.errors_like)
        for source in sources:
            if not self.read(source.path, members=source.members):
                raise InputError(f"{self._folder / source.path}: it holds no sentences")

    def find(self, *patterns: str) -> list[Path]:
        paths = []
        for pattern in patterns:
            if not (found := sorted(glob.glob(pattern, root_dir=self._folder))):  # noqa: PTH207
                raise InputError(f"{self._folder / pattern}: no such file (see --data)")
            paths += [self._folder / name for name in found]
        return paths

    def read(self, *patterns: str, members: str = "*") -> list[Correction]:
        corrections = []
        for path in self.find(*patterns):
            if (path, members) not in self._read:
                self._read[path, members] = list(_read_file(path, members))
            corrections += self._read[path, members]
        return corrections

    def epoch(self, stage: Stage, rng: random.Random) -> Iterator[Correction]:
        for source in stage.data:
            pool = self.read(source.path, members=source.members)
            if source.erroneous_only:
                pool = [one for one in pool if one.corrected.split() != one.source.split()]
            for _ in range(source.repeat):
                for one in rng.sample(pool, min(source.sentences or len(pool), len(pool))):
                    yield self._vary(one, source, rng)

    def _vary(self, correction: Correction, source: Source, rng: random.Random) -> Correction:
        if source.corrupt:
            return self._corrupter.corrupt(correction.corrected, source.corrupt, rng)
        if len(correction.edits) > 1 and rng.random() < source.half_corrected:
            return _half_corrected(correction, rng)
        return correction

    @cached_property
    def _corrupter(self) -> Corrupter:
        noise = self._recipe.noise
        lists = self.find(*noise.misspellings)
        misspellings = (pair for path in lists for pair in read_misspellings(path))
        return Corrupter(misspellings, Patterns(self.read(*noise.errors_like)))


def _read_file(path: Path, members: str) -> Iterator[Correction]:
    suffix = path.suffix.lower()
    if suffix in _READERS:
        return _READERS[suffix](path)
    if suffix in (".txt", ".xz", ".gz", ".tar"):
        return read_prose(path, members)
    raise InputError(f"{path}: expected .tsv, .m2, .json, or clean prose as .txt, .xz or .tar.gz")


def _half_corrected(correction: Correction, rng: random.Random) -> Correction:
    """Apply some edits, which gives text like what the tagger meets in its later rounds."""
    left: list[Edit] = []
    applied, shift = [], 0
    for edit in correction.edits:
        if rng.random() < 0.5 and edit.type != UNCORRECTED:
            applied.append(edit)
            shift += len(edit.replacement) - (edit.end - edit.start)
        else:
            left += shift_edits([edit], shift)
    return Correction(apply_edits(correction.source, applied), tuple(left))
