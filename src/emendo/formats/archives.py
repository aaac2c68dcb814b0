"""Read a large file, compressed or not, in blocks of whole lines of bytes."""

import bz2
import lzma
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from isal import igzip, isal_zlib

from emendo.errors import InputError, first_line
from emendo.formats.documents import MAX_BYTES

_BLOCK = 1 << 19
_LF = ord("\n")
_OPENERS: dict[str, Callable[..., Any]] = {".gz": igzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def line_blocks(path: Path) -> Iterator[tuple[int, bytes]]:
    """Yield each block with the number of its first line. Only LF ends a line."""
    number = 1
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            while block := file.read(_BLOCK):
                rest = file.readline(MAX_BYTES)
                following = number + int(np.count_nonzero(np.frombuffer(block, np.uint8) == _LF))
                if len(rest) == MAX_BYTES:
                    raise InputError(f"{path}:{following}: the line is over 50 MB")
                yield number, block + rest
                number = following + 1
    except EOFError as error:
        raise InputError(f"{path}: the archive is cut off") from error
    except (OSError, isal_zlib.error, lzma.LZMAError) as error:  # type: ignore[misc]
        if getattr(error, "errno", None):  # the system's error, not the archive's
            raise
        raise InputError(f"{path}: the archive is damaged: {first_line(error)}") from error
