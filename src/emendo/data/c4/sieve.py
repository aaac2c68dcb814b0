"""A Bloom filter in a file, which passes every wanted MD5 hash and few others."""

from binascii import unhexlify
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from emendo.data.c4.runs import Catalogue, read_span, spans
from emendo.formats.c4_200m import HASH
from emendo.formats.files import atomic

MOST_BYTES = 192_000_000
_BYTES_A_HASH = 2


def write_sieve(path: Path, wanted: Catalogue) -> None:
    size = min(int(wanted.sizes.sum()) // (HASH + 1) * _BYTES_A_HASH, MOST_BYTES)
    words = np.zeros(size // 8 + 1, "<u8")
    for span in spans(wanted):
        for _, hashes in read_span(wanted.runs, span):
            np.bitwise_or.at(words, *_bits(unhexlify(b"".join(hashes)), len(words)))
    with atomic(path) as scratch:
        scratch.write_bytes(words.data)


class Sieve:
    def __init__(self, path: Path) -> None:
        self._words = np.asarray(np.memmap(path, "<u8", "r"))  # all processes share one copy

    def passing(self, digests: list[bytes]) -> list[int]:
        """The indexes of the digests that may be wanted."""
        slots, masks = _bits(b"".join(digests), len(self._words))
        return np.flatnonzero(self._words[slots] & masks == masks).tolist()


def _bits(digests: bytes, words: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each digest, a word of the filter and four bits in it, so that a test is one read."""
    leading = np.frombuffer(digests, ">u4")[::4].astype(np.uint64)
    bits = np.uint64(1) << (np.frombuffer(digests, np.uint8).reshape(-1, 16)[:, 12:] & 63)
    return leading * words >> 32, bits[:, 0] | bits[:, 1] | bits[:, 2] | bits[:, 3]
