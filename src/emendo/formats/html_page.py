"""Show corrections as one self-contained web page."""

from collections.abc import Iterable, Iterator
from html import escape

from emendo.text.edit import Correction

PAGE_START = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Corrections</title>
<style>
:root { color-scheme: light dark }
body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem; font: 1.05rem/1.7 Georgia, serif }
h1 { font: 600 1rem system-ui; opacity: .7 }
div { white-space: pre-wrap; overflow-wrap: anywhere }
del { background: #e5484d33 }
ins { background: #30a46c44; text-decoration: none }
span { cursor: help }
</style>
"""
PAGE_END = "</html>\n"


def page_section(name: str, parts: Iterable[Correction]) -> Iterator[str]:
    """One file. An edit's message shows when the pointer rests on it."""
    yield f"<h1>{escape(name)}</h1>\n<div>"
    for part in parts:
        position = 0
        for edit in part.edits:
            sides = {"del": part.source[edit.start : edit.end], "ins": edit.replacement}
            marks = "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in sides.items() if text)
            yield escape(part.source[position : edit.start])
            yield f'<span title="{escape(edit.message)}">{marks}</span>'
            position = edit.end
        yield escape(part.source[position:])
    yield "</div>\n"
