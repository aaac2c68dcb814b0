"""The metrics, and the settings that each of them takes."""

from dataclasses import dataclass, fields

from emendo.errors import InputError

MODES = ("correction", "typed-correction", "span-detection", "token-detection")
METRICS = {
    "errant": ("beta", "mode", "ignore"),
    "cherrant": ("beta", "mode", "ignore", "keep_traditional"),
    "m2": ("beta", "max_unchanged_words", "ignore_whitespace_casing"),
    "gleu": ("python2_draws",),
    "detection": ("beta", "ignore"),
    "spelling": ("beta",),
}
_SHARED = ("lang", "level", "tokenized")


@dataclass(frozen=True)
class Settings:
    lang: str = "auto"
    level: str = ""
    """For Chinese, `char` or `word`; by default that of the references, or else `char`."""
    tokenized: bool = False
    """Whether to split at spaces only, whatever the text looks like."""
    beta: float | None = None
    """By default 0.5, or 1 for spelling."""
    mode: str = "correction"
    ignore: tuple[str, ...] = ()
    """Error types to leave out on both sides."""
    keep_traditional: bool = False
    max_unchanged_words: int = 2
    ignore_whitespace_casing: bool = False
    python2_draws: bool = False
    """Whether GLEU draws references as it does under Python 2."""

    def check(self, metric: str) -> None:
        if metric not in METRICS:
            raise InputError(f"the metric is one of {', '.join(METRICS)}, not {metric}")
        for name, default in ((field.name, field.default) for field in fields(self)):
            if getattr(self, name) != default and name not in _SHARED + METRICS[metric]:
                raise InputError(f"{name.replace('_', '-')} does not apply to {metric}")
        if self.mode not in MODES:
            raise InputError(f"the mode is one of {', '.join(MODES)}, not {self.mode}")
        if self.level not in ("", "char", "word"):
            raise InputError(f"the level is char or word, not {self.level}")
        if self.beta is not None and not 0.001 <= self.beta <= 1000:
            raise InputError(f"beta must be from 0.001 to 1000, not {self.beta}")
        if self.max_unchanged_words < 0:
            raise InputError("max-unchanged-words must be 0 or more")
