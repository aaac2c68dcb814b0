"""Find the spans of prose that are not words: code, addresses, paths and citations."""

import re
from collections.abc import Iterator

from emendo.text.han import FULL_WIDTH, HAN

# Chinese has no spaces, so it ends a chunk, unless it is part of a path: `资料/报告.txt`.
_CHUNK = re.compile(
    rf"""`[^`]+` | (?: [^\s`{HAN}{FULL_WIDTH}]++ | (?<=[/\\=_]) [{HAN}]++
    | (?<![{HAN}]) [{HAN}]++ (?=[/\\_]|\.[a-z]) )++""",
    re.VERBOSE,
)
_OPENERS, _CLOSERS = "(\"'“‘", ".,;:!?)\"'”’"
_NOT_PROSE = re.compile(
    r"""[`_\\=<>{}|~^@#*\[\]] | :// | :: | \(\) | ^--?\w | ^[$%:][A-Za-z]
    | ^\.*/ | /.*/ | \w/\w*\.\w | /$ | ^\.\w                        # paths
    | ^www\. | \w\.(?:com|org|net|edu|gov|io|dev|uk|de|cn)\b        # hosts
    | \w\.(?:txt|md|py|js|ts|rs|json|toml|ya?ml|html?|css|csv|tsv|pdf|docx?|xlsx?|png|jpe?g
            |gif|svg|zip|gz|exe|sh|cpp|java|xml|ini|cfg|log|lock)\b
    | [a-z]{2}\.[a-z]{2,}(?:\.[a-z]|\() | \d[-.]\d""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"\d+(?:\.\d+|-\d+)?")


def protected_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield spans in order. The punctuation round a span is prose: `(see a.org/b).`"""
    for chunk in _CHUNK.finditer(text):
        whole = chunk.group()
        if whole.isalpha():
            continue
        opened = whole.lstrip(_OPENERS)
        core = opened.rstrip(_CLOSERS)
        core += ")" * opened.startswith(")", len(core)) * ("(" in core)
        if len(core) > 1 and _NOT_PROSE.search(core) and not _NUMBER.fullmatch(core):
            start = chunk.end() - len(opened)
            yield start, start + len(core)
