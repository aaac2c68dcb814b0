"""The figures of a model on some sentences, and the file in which a run leaves them."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from emendo.formats.files import atomic

SCORES = "scores.json"


@dataclass(frozen=True)
class Scores:
    precision: float
    recall: float
    false_alarms: float | None = None
    """The share of correct sentences that were changed."""

    @classmethod
    def of(cls, hits: int, found: int, wanted: int, false_alarms: float | None = None) -> "Scores":
        return cls(hits / max(found, 1), hits / max(wanted, 1), false_alarms)

    @property
    def f(self) -> float:
        return 1.25 * self.precision * self.recall / (0.25 * self.precision + self.recall or 1)

    def __str__(self) -> str:
        figures = f"P {self.precision:.3f}, R {self.recall:.3f}, F0.5 {self.f:.3f}"
        return figures + (
            "" if self.false_alarms is None else f", false alarms {self.false_alarms:.1%}"
        )


def write_scores(path: Path, by_set: Mapping[str, Scores]) -> None:
    figures = {name: {**asdict(scores), "f": scores.f} for name, scores in by_set.items()}
    with atomic(path) as scratch:
        scratch.write_text(json.dumps(figures, indent=1, ensure_ascii=False) + "\n", "utf-8")


def read_scores(path: Path) -> dict[str, Scores]:
    return {
        name: Scores(one["precision"], one["recall"], one["false_alarms"])
        for name, one in json.loads(path.read_bytes()).items()
    }
