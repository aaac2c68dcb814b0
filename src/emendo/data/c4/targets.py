"""Find, in one pass over C4, the sentences whose hashes the edits name."""

from binascii import hexlify
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from hashlib import md5
from pathlib import Path

from emendo.data.c4.runs import Catalogue, Run, read_span, spans, write_part
from emendo.data.c4.sieve import Sieve, write_sieve
from emendo.data.c4.workspace import fingerprint, workspace
from emendo.errors import InputError
from emendo.formats import c4
from emendo.formats.c4_200m import HASH, find_edits, read_rows
from emendo.jobs import Runner


@dataclass
class Found:
    files: int
    """The files of C4 that were searched."""
    files_in_all: int
    """The files that a whole copy has."""
    reused: int
    found: int = 0
    missing: int = 0


def write_targets(
    edits: Path, folder: Path, out: Path, lang: str | None = None, runner: Runner | None = None
) -> Found:
    """Write `md5 TAB sentence`, sorted by hash, for a shard of edits or a folder of them."""
    shards = find_edits(edits)
    named = shards[0].name.partition(".")[0]  # as in de.tsv.bz2
    files = c4.find_files(folder, lang, named if len(named) == 2 and not shards[1:] else "en")
    with workspace(out, shards + files, runner or Runner()) as work:
        wanted = Catalogue(work.parts("edits", shards, _sort_hashes))
        if not wanted.runs:
            raise InputError(f"{edits}: no edits")
        write_sieve(sieve := work.folder / "sieve", wanted)
        sifted = Catalogue(work.parts("C4", files, partial(_sift, sieve), fingerprint(*shards)))
        result = Found(len(files), c4.files_in_all(files[0]), work.reused)
        match = partial(_match, wanted.runs, sifted.runs)
        with work.output(out) as file:
            for rows, found, missing in work.join(match, spans(wanted, sifted)):
                file.write(rows)
                result.found += found
                result.missing += missing
    return result


def _sort_hashes(shard: Path, part: Path) -> None:
    blocks = read_rows(shard)
    write_part(part, (list(dict.fromkeys([row[:HASH] for row in rows])) for rows, _ in blocks))


def _sift(sieve: Path, file: Path, part: Path) -> None:
    write_part(part, _candidates(Sieve(sieve), file))


def _candidates(sieve: Sieve, file: Path) -> Iterator[list[bytes]]:
    for lines in c4.read_lines(file):
        digests = [md5(line, usedforsecurity=False).digest() for line in lines]
        passed = {digests[index]: lines[index] for index in sieve.passing(digests)}
        yield [b"%b\t%b" % (hexlify(digest), line) for digest, line in passed.items()]


def _match(wanted: list[Run], sifted: list[Run], span: range) -> tuple[bytes, int, int]:
    """The rows of output for a stretch of hashes, and how many were found and are missing."""
    hashes = {row for _, rows in read_span(wanted, span) for row in rows}
    found = {row for _, rows in read_span(sifted, span) for row in rows if row[:HASH] in hashes}
    return b"\n".join([*sorted(found), b""]), len(found), len(hashes) - len(found)
