"""The ways that a text can be laid out, and where the prose is in each."""

from collections.abc import Iterable
from typing import Literal

from emendo.formats import markdown
from emendo.formats.switches import obey_switches
from emendo.text.passage import Passage

Layout = Literal[
    "text", "markdown", "latex", "sentence", "tokenized", "paragraph", "heading", "item"
]


def find_passages(text: str, layout: Layout) -> Iterable[Passage]:
    if layout == "tokenized":
        return [Passage(markdown.protect(text, 0, len(text)), "tokenized")]
    if layout in ("paragraph", "heading", "item"):  # one block of a word processor's
        return markdown.unmarked_passages(text, layout)
    if layout == "latex":
        from emendo.formats import latex

        return obey_switches(text, latex.find_passages(text), latex.find_comments)
    passages = markdown.find_passages(text, markdown=layout == "markdown")
    return obey_switches(text, passages, markdown.find_comments)
