"""The SGML and XML of the CGED shared tasks, which no XML parser accepts as published."""

import html
import re
import zipfile
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from emendo.errors import InputError
from emendo.formats.files import decode

_ELEMENT = re.compile(
    r"<(TEXT|SENTENCE|CORRECTION|MISTAKE)\b([^<>]*)>((?:[^<]|<(?![/A-Z]))*+)", re.IGNORECASE
)
_ID = re.compile(r"""\bid\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)
_DAMAGED = "\ufffd"


def is_cged(text: str) -> bool:
    return bool(re.match(r"\s*(<\?xml[^>]*>\s*)?<(DOC|ESSAY|TEXT)\b", text, re.IGNORECASE))


def read_cged(path: Path, members: str = "*") -> Iterator[tuple[str, str]]:
    """Yield each sentence and its correction, from a file or the `members` of a zip archive."""
    if path.suffix.lower() != ".zip":
        yield from parse_cged(_text(path.read_bytes(), str(path)), str(path))
        return
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                if fnmatch(member.filename, members) and not member.is_dir():
                    name = f"{path}/{member.filename}"
                    yield from parse_cged(_text(archive.read(member), name), name)
    except (zipfile.BadZipFile, EOFError) as error:
        raise InputError(f"{path}: the archive is damaged") from error


def _text(data: bytes, name: str) -> str:
    """CGED 2014 has a few characters cut in half. They spoil their sentences, not the file."""
    text = data.decode(errors="replace")
    return (
        text
        if text.count(_DAMAGED) * 10_000 < len(text) and "\0" not in text
        else decode(data, name)
    )


def parse_cged(text: str, name: str) -> Iterator[tuple[str, str]]:
    """A correction follows its sentence, except in 2014's essays, where an id links the two."""
    by_id: dict[str, str] = {}
    source = None
    for element in _ELEMENT.finditer(text):
        tag, content = element[1].upper(), html.unescape(element[3].strip())
        key = found[1] if (found := _ID.search(element[2])) else ""
        if tag == "MISTAKE":
            source = by_id.get(key) if key else source
        elif tag != "CORRECTION":
            source = by_id[key] = content
        elif source is None:
            line = text.count("\n", 0, element.start()) + 1
            raise InputError(f"{name}:{line}: this correction has no sentence")
        elif source and content and _DAMAGED not in source + content:
            yield source, content
    if not by_id:
        raise InputError(f"{name}: expected CGED's <TEXT> or <SENTENCE> with a <CORRECTION>")
