"""Split a Chinese paragraph into sentences, and tell where its lines run on."""

import re
from collections.abc import Iterator, Sequence

_SENTENCE = re.compile(r"(?=\S)[^。！？]*+[。！？]*+[”’」』）》]*+")
_WRAPPED_WIDTH = 20  # characters; shorter lines are titles, items or verse


def find_sentences(paragraph: str) -> Iterator[tuple[int, int]]:
    """Yield each sentence's span, less the space around it."""
    for match in _SENTENCE.finditer(paragraph):
        yield match.start(), match.start() + len(match.group().rstrip())


def wrapped_lines(lines: Sequence[str]) -> list[bool]:
    """For each line of a block, whether it runs on into the next."""
    lines = [line.strip() for line in lines]
    full = max(_WRAPPED_WIDTH, 0.75 * max(map(len, lines)))
    return [
        bool(line and following) and (line[-1] in "，、；。！？" or len(line) >= full)
        for line, following in zip(lines, [*lines[1:], ""], strict=True)
    ]
