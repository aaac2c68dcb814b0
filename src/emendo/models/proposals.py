"""What a model is shown of a sentence, and what it proposes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from emendo.models.pieces import Encoded, Pieces
from emendo.text.change import Change

LEAST_CHANCE = 0.2  # of a change; no setting of the controls accepts less
GREATEST_CHANCE = 0.9999  # only the writer's own replacements are certain
LEAST_ALTERNATIVE, ALTERNATIVES = 0.03, 4


class Window(NamedTuple):
    """The words of a sentence, or of part of a long one."""

    words: tuple[str, ...]
    encoded: Encoded


@dataclass(frozen=True, slots=True)
class Proposals:
    changes: tuple[Change, ...]
    error_chance: float
    """The highest probability that any one word or gap is wrong."""
    doubts: tuple[tuple[float, float], ...] = ()
    """Places that may be wrong, and the chance. Word 3 is at 3.5, and the gap before it at 3."""


class Network(Protocol):
    pieces: Pieces
    device: str
    mixes_lengths: bool
    """Whether a call may hold windows with different numbers of pieces."""

    def propose(self, windows: Sequence[Window]) -> list[Proposals]:
        """Calls may run side by side."""
