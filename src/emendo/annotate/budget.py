"""Count the work done on a sentence, so that none can take long and all machines agree."""

from dataclasses import dataclass

APPROXIMATE = "too much work for the exact rules, so simpler ones were used"


class TooMuchWorkError(Exception):
    """The caller should fall back on simpler rules."""


@dataclass
class Budget:
    left: int

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise TooMuchWorkError
