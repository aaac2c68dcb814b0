"""Clean prose, a paragraph a line: plain, compressed with xz, or the files of a tar archive."""

import lzma
import tarfile
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from emendo.errors import InputError
from emendo.formats.files import decode, numbered_lines
from emendo.languages.writing import ENGLISH, Writing
from emendo.text.edit import Correction


def read_prose(path: Path, members: str = "*", writing: Writing = ENGLISH) -> Iterator[Correction]:
    """Yield the whole sentences. `members` is a pattern for the files to read in an archive."""
    try:
        for name, data in _contents(path, members):
            for _, paragraph in numbered_lines(decode(data, name)):
                for start, end in writing.find_sentences(paragraph):
                    if paragraph[end - 1] in '.!?"”。！？」':
                        yield Correction(paragraph[start:end])
    except (lzma.LZMAError, tarfile.TarError, EOFError) as error:
        raise InputError(f"{path}: the archive is damaged") from error


def _contents(path: Path, members: str) -> Iterator[tuple[str, bytes]]:
    if ".tar" in path.suffixes:
        with tarfile.open(path) as archive:
            for member in archive:
                if fnmatch(member.name, members) and (file := archive.extractfile(member)):
                    yield f"{path}/{member.name}", file.read()
    else:
        data = path.read_bytes()
        yield str(path), lzma.decompress(data) if path.suffix == ".xz" else data
