"""The ways that a text can be laid out, and where the prose is in each."""

from collections.abc import Iterable
from typing import Literal

from emendo.formats import markdown
from emendo.text.passage import Passage

Layout = Literal["text", "markdown", "sentence", "tokenized"]


def find_passages(text: str, layout: Layout) -> Iterable[Passage]:
    if layout == "tokenized":
        return [Passage(markdown.protect(text, 0, len(text)), "tokenized")]
    return markdown.find_passages(text, markdown=layout == "markdown")
