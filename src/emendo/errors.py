"""The exceptions that Emendo raises on purpose, each with a one-line message for the user."""


class EmendoError(Exception):
    """The base of all of Emendo's errors."""


class InputError(EmendoError):
    """A file, text, recipe or option cannot be used."""


class ModelError(EmendoError):
    """A model cannot be found, fetched or loaded."""


class MissingExtraError(EmendoError):
    """A feature needs packages that are not installed."""

    def __init__(self, extra: str, module: str | None) -> None:
        super().__init__(extra, module)  # these make it again when it is unpickled

    def __str__(self) -> str:
        extra, module = self.args
        return f"{module} is not installed: run pip install '.[{extra}]' in Emendo's folder"


def first_line(error: BaseException) -> str:
    """Shorten a library's error to what fits in a one-line message."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)
