"""Find, fetch and read ChERRANT's thesaurus, confusion lists and character shapes."""

import hashlib
import os
from functools import cache, cached_property
from pathlib import Path

from emendo.errors import InputError, ModelError, first_line
from emendo.formats.files import atomic, cache_folder

COMMIT = "39221934ee4ccf07801879136a75dd7e11319977"
ADDRESS = f"https://raw.githubusercontent.com/HillZhang1999/MuCGEC/{COMMIT}/scorers/ChERRANT/data"
SHA256 = {
    "cilin.txt": "d4c707f5d895e00f2223547582f1c2cd8f5888a7cc0d0f687fc28a510b77a6bb",
    "confusion_dict.txt": "aafa202dc451fb79a0a2cfc77b965009daa39d0cedd03e25074c1a35b7ac67b2",
    "char_meta.txt": "709279f8686286063d7e24d63bd8ae41cd509afea9832424229085b8a94a7701",
}
_VARIABLE = "EMENDO_CHERRANT_DATA"


class Tables:
    """The three tables in a folder, each read when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def thesaurus(self) -> dict[str, str]:
        """Each word's code in Tongyici Cilin, such as `Aa01A01=`."""
        codes: dict[str, str] = {}
        for line in self._lines("cilin.txt", "gbk"):
            code, *words = line.split(" ")
            codes.update(dict.fromkeys(words, code))
        return codes

    @cached_property
    def confusions(self) -> dict[str, str]:
        """For each character, those that it is mistaken for, with spaces between them."""
        return dict(line.partition(" ")[::2] for line in self._lines("confusion_dict.txt"))

    @cached_property
    def confusable(self) -> dict[str, set[str]]:
        """`confusions` read both ways."""
        both = {character: set(listed.split()) for character, listed in self.confusions.items()}
        for character, listed in self.confusions.items():
            for other in listed.split():
                both.setdefault(other, set()).add(character)
        return both

    @cached_property
    def characters(self) -> dict[str, list[str]]:
        """For each character, its readings in five languages and then its decompositions."""
        rows = (line.split("\t") for line in self._lines("char_meta.txt"))
        return {row[1]: row[2:] for row in rows if len(row) > 2}

    @cached_property
    def version(self) -> str:
        """The start of MuCGEC's commit if these are its tables, or else a digest of them."""
        digests = [_digest((self._folder / name).read_bytes()) for name in SHA256]
        if digests == list(SHA256.values()):
            return COMMIT[:7]
        return f"custom-{_digest(''.join(digests).encode())[:7]}"

    def _lines(self, name: str, encoding: str = "utf-8-sig") -> list[str]:
        path = self._folder / name
        try:
            return path.read_text(encoding).strip().split("\n")
        except UnicodeError as error:
            raise InputError(f"{path}: not in {encoding}, as ChERRANT's own copy is") from error


def tables() -> Tables:
    """The tables in `EMENDO_CHERRANT_DATA`, or else MuCGEC's, which are fetched once."""
    return _tables(os.environ.get(_VARIABLE), os.environ.get("EMENDO_CACHE"))


@cache
def _tables(named: str | None, _cache_setting: str | None) -> Tables:
    """Keyed by the two settings, since this is asked for each pair of characters compared."""
    if named:
        for name in SHA256:
            if not Path(named, name).is_file():
                raise InputError(f"{_VARIABLE} names {named}, which has no {name}")
        return Tables(Path(named))
    folder = cache_folder() / "cherrant"
    for name, digest in SHA256.items():
        path = folder / name
        if not path.is_file() or _digest(path.read_bytes()) != digest:
            _fetch(path, digest)
    return Tables(folder)


def _fetch(path: Path, digest: str) -> None:
    from http.client import HTTPException
    from urllib.request import urlopen

    advice = f"set {_VARIABLE} to a copy of MuCGEC's scorers/ChERRANT/data"
    try:
        with urlopen(f"{ADDRESS}/{path.name}", timeout=20) as response:
            data = response.read()
    except (OSError, HTTPException) as error:
        raise ModelError(f"cannot fetch {path.name} ({first_line(error)}): {advice}") from error
    if _digest(data) != digest:
        raise ModelError(f"the download of {path.name} has the wrong SHA-256: {advice}")
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic(path) as scratch:
        scratch.write_bytes(data)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
