"""Lay scores out as rows of text, for the terminal and the report."""

from collections.abc import Sequence

from emendo.score.results import Counts, Score


def summary(scores: Sequence[Score]) -> list[list[str]]:
    """A heading, and a row for each system."""
    first, compared = scores[0], len(scores) > 1
    names = [name.replace("_", " ") for name in first.extras]
    rows = [["hypothesis", *_heading(first), "95% interval", *names, *["p"] * compared]]
    for score in scores:
        figures = _cells(score.counts) if score.counts else [f"{score.value:.6f}"]
        interval = "{:.4f} to {:.4f}".format(*score.interval)
        extras = [f"{value:.4f}" for value in score.extras.values()]
        p_value = "" if score.p_value is None else f"{score.p_value:.3f}"
        rows.append([score.hypothesis, *figures, interval, *extras, *[p_value] * compared])
    return rows


def breakdown(score: Score, by: str) -> list[list[str]]:
    """A heading, and a row for each operation, category or type."""
    rows = [[by, "TP", "FP", "FN", "P", "R", score.label if score.counts else "F0.5"]]
    for name, counts in score.table(by).items():
        tp, fp, fn, precision, recall, f = _cells(counts)
        if not score.has_precision(by):
            precision = f = "-"
        rows.append([name, tp, fp, fn, precision, recall if counts.tp + counts.fn else "-", f])
    return rows


def _heading(score: Score) -> list[str]:
    return ["TP", "FP", "FN", "P", "R", score.label] if score.counts else [score.label]


def _cells(counts: Counts) -> list[str]:
    return [f"{v:.4f}" if isinstance(v, float) else str(v) for v in counts.as_dict().values()]
