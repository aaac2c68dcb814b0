"""Find the documents in a folder, leaving out what Git ignores and what settings exclude."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pathspec import RegexPattern
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from emendo.cli.settings import Projects
from emendo.formats.documents import LAYOUTS, WORD_SUFFIXES

SUFFIXES = (*LAYOUTS, *WORD_SUFFIXES)
_INSTALLED = ("node_modules", "site-packages")
_NOT_PROSE = (
    "~$*",  # Word's lock on an open document
    "*requirements*.txt",
    "requirements/*.txt",
    "constraints*.txt",
    "CMakeLists.txt",
    "robots.txt",
    "LICEN[CS]E*",
    "COPYING*",
)


class _Rule(NamedTuple):
    base: Path
    pattern: RegexPattern
    folders_only: bool


def find_documents(folder: Path, projects: Projects) -> Iterator[Path]:
    """Yield them in order of name. Hidden files, links and installed packages are passed by."""
    top = folder.resolve()
    rules = _rules_above(top)
    if any(_is_ignored(one, rules) for one in (top, *top.parents)):  # but it was asked for
        rules = []
    for path in _walk(top, rules):
        if not is_excluded(path, projects):
            yield folder / path.relative_to(top)


def is_excluded(path: Path, projects: Projects) -> bool:
    """Whether settings leave a file out, or its name shows that it is not the writer's prose."""
    path, settings = path.parent.resolve() / path.name, projects.settings(path)
    if path in settings.lists or _is_ignored(path, _rules(path.parent.parent, _NOT_PROSE)):
        return True
    rules = _rules(settings.folder, settings.exclude)
    return any(_is_ignored(one, rules) for one in (path, *path.parents))


def _walk(folder: Path, rules: list[_Rule]) -> Iterator[Path]:
    rules = [*([] if (folder / ".git").exists() else rules), *_rules_in(folder)]
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name in _INSTALLED or path.is_symlink():
            continue
        if path.is_dir():
            if not _is_ignored(path, rules) and not (path / "pyvenv.cfg").exists():
                yield from _walk(path, rules)
        elif path.suffix.lower() in SUFFIXES and path.is_file() and not _is_ignored(path, rules):
            yield path


def _rules_above(folder: Path) -> list[_Rule]:
    """The rules of the folders above, if they are in a repository. The last that matches wins."""
    for depth, parent in enumerate(folder.parents):
        if (parent / ".git").exists():
            return [rule for one in folder.parents[depth::-1] for rule in _rules_in(one)]
    return []


def _rules_in(folder: Path) -> list[_Rule]:
    files = [folder / ".git" / "info" / "exclude", folder / ".gitignore"]
    texts = [os.fsdecode(file.read_bytes()) for file in files if file.is_file()]
    return _rules(
        folder, tuple(one for text in texts for one in text.lstrip("\ufeff").splitlines())
    )


@lru_cache(maxsize=64)
def _rules(base: Path, lines: Iterable[str]) -> list[_Rule]:
    rules = []
    for line in lines:
        folders_only = line.rstrip().endswith("/")
        with suppress(ValueError, re.error):  # Git too passes over a pattern that it cannot read
            pattern = GitIgnoreSpecPattern(line.rstrip()[:-1] if folders_only else line)
            rules.append(_Rule(base, pattern, folders_only))
    return rules


def _is_ignored(path: Path, rules: list[_Rule]) -> bool:
    names = {
        base: path.relative_to(base).as_posix()
        for base in {rule.base for rule in rules}.intersection(path.parents)
    }
    for base, pattern, folders_only in reversed(rules):
        found = pattern.match_file(names[base]) if base in names else None
        # A group in the match means that it is of a folder above, which has had its own turn.
        if found and not found.match.lastgroup and (path.is_dir() or not folders_only):
            return bool(pattern.include)
    return False
