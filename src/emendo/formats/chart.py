"""Draw figures with their spread as an SVG chart: a row for each setting, a panel for each set."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from statistics import mean

_ROW, _TOP, _PANEL, _GAP, _LETTER, _LONGEST = 24, 64, 250, 64, 7, 60
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
Figures = Mapping[str, Sequence[float]]


def draw_ranges(title: str, rows: Sequence[tuple[str, Figures]]) -> str:
    """A dot marks each mean, and a line runs from the lowest figure to the highest."""
    panels = list(dict.fromkeys(name for _, figures in rows for name in figures))
    left = 24 + _LETTER * min(max((len(label) for label, _ in rows), default=0), _LONGEST)
    width, height = max(left + len(panels) * (_PANEL + _GAP), 480), _TOP + _ROW * len(rows) + 24
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        _text(12, 20, title, 'font-weight="bold"'),
    ]
    for number, (label, _) in enumerate(rows):
        parts.append(_text(left - 12, _middle(number) + 4, label[:_LONGEST], 'text-anchor="end"'))
    for number, name in enumerate(panels):
        own = [figures.get(name, ()) for _, figures in rows]
        parts += _panel(name, own, left + number * (_PANEL + _GAP))
    return "\n".join([*parts, "</svg>\n"])


def _panel(name: str, rows: Sequence[Sequence[float]], left: int) -> Iterator[str]:
    figures = [figure for row in rows for figure in row]
    low, high = int(min(figures)), int(max(figures)) + 1
    bottom = _TOP + _ROW * len(rows)

    def place(figure: float) -> float:
        return round(left + _PANEL * (figure - low) / (high - low), 1)

    yield _text(left, _TOP - 14, name[-(_PANEL + _GAP) // _LETTER :], 'font-weight="bold"')
    for tick in range(low, high + 1, -(-(high - low) // 6)):
        yield f'<path d="M{place(tick)} {_TOP}V{bottom}" stroke="#ddd"/>'
        yield _text(place(tick), bottom + 14, str(tick), 'text-anchor="middle" fill="#555"')
    for number, row in enumerate(rows):
        if row:
            y, first, last = _middle(number), place(min(row)), place(max(row))
            yield f'<path d="M{first} {y}H{last}" stroke="#8ab" stroke-width="4"/>'
            yield f'<circle cx="{place(mean(row))}" cy="{y}" r="4" fill="#146"/>'
            yield _text(last + 8, y + 4, f"{mean(row):.1f}", 'fill="#146"')


def _middle(row: int) -> int:
    return _TOP + _ROW * row + _ROW // 2


def _text(x: float, y: float, text: str, style: str) -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(_NOT_XML.sub(" ", text))}</text>'
