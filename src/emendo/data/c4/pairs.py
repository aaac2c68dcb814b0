"""Apply C4_200M's edits to its clean sentences, and set aside the rows that do not fit."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from hashlib import md5
from operator import itemgetter
from pathlib import Path

from emendo.data.c4.runs import Catalogue, Run, read_span, spans, write_part
from emendo.data.c4.workspace import check_output, workspace
from emendo.errors import InputError
from emendo.formats.c4_200m import HASH, find_edits, find_targets, read_rows
from emendo.formats.files import atomic
from emendo.jobs import Runner

_EDIT = re.compile(rb".{32}\t *(-?\d{1,18}) *\t *(-?\d{1,18}) *(?:\t([^\t\r]*)\t*)?\r?")
_NO_HASH = b"0" * HASH + b"!"  # marks a line that has none, for its way through the sort
_MALFORMED = "not md5, start, end and replacement"

Reject = tuple[str, bytes]
"""A reason and a row."""


@dataclass
class Made:
    pairs: int = 0
    missing: int = 0
    """Sentences that have edits but are not among the targets."""
    rejected: Counter[str] = field(default_factory=Counter)
    """Rows, by reason."""
    reused: int = 0


def rejects_path(out: Path) -> Path:
    return out.with_name(f"{out.name}.rejects")


def write_pairs(
    targets: Path, edits: Path, out: Path, rejects: Path | None = None, runner: Runner | None = None
) -> Made:
    """Write `faulty TAB clean` in order of hash, and `shard TAB reason TAB row` to `rejects`."""
    clean_files, shards = find_targets(targets), find_edits(edits)
    rejects = rejects or rejects_path(out)
    check_output(rejects, clean_files + shards)
    if rejects.resolve() == out.resolve():
        raise InputError(f"{out}: the pairs and the rejects need a file each")
    with workspace(out, clean_files + shards, runner or Runner()) as work:
        clean = Catalogue(work.parts("targets", clean_files, _sort_targets))
        parts = work.parts("edits", shards, _sort_edits)
        if not (changes := Catalogue(parts)).runs:
            raise InputError(f"{edits}: no edits")
        names = {str(part): shard.name for part, shard in zip(parts, shards, strict=True)}
        made = Made(reused=work.reused)
        join = partial(_join, clean.runs, changes.runs, names)
        with (
            work.output(out) as pair_file,
            atomic(rejects) as scratch,
            scratch.open("wb") as reject_file,
        ):
            for pairs, rejected, counts in work.join(join, spans(clean, changes)):
                pair_file.write(pairs)
                reject_file.write(rejected)
                made.pairs += counts.pairs
                made.missing += counts.missing
                made.rejected += counts.rejected
    return made


def corrupt(clean: bytes, rows: list[bytes]) -> tuple[bytes, list[Reject]]:
    """The faulty sentence, which is of use only if no row is rejected."""
    if b"\t" in clean or b"\r" in clean:
        return b"", [("the sentence holds a tab or a CR", row) for row in rows]
    edits, rejects, pieces, done, length = [], [], [], 0, len(clean)
    for row in rows:
        if found := _EDIT.fullmatch(row):
            edits.append((int(found[1]), int(found[2]), found[3] or b"", row))
        else:
            rejects.append((_MALFORMED, row))
    plain = clean.isascii()
    for start, end, replacement, row in sorted(edits, key=itemgetter(0, 1)):
        if not 0 <= start <= end <= length:
            rejects.append(("offsets out of range", row))
        elif not plain and (_continues(clean, start) or _continues(clean, end)):
            rejects.append(("offset inside a character", row))
        elif start < done:
            rejects.append(("overlaps another edit", row))
        elif not _is_utf8(replacement):
            rejects.append(("the replacement is not UTF-8", row))
        else:
            pieces += [clean[done:start], replacement]
            done = end
    return b"".join(pieces) + clean[done:], rejects


def _continues(text: bytes, at: int) -> bool:
    return at < len(text) and text[at] & 0xC0 == 0x80


def _is_utf8(text: bytes) -> bool:
    return text.isascii() or text.decode(errors="replace").encode() == text


def _sort_edits(shard: Path, part: Path) -> None:
    blocks = read_rows(shard)
    write_part(part, (rows + [_NO_HASH + line for _, line in strays] for rows, strays in blocks))


def _sort_targets(file: Path, part: Path) -> None:
    write_part(part, _target_rows(file))


def _target_rows(file: Path) -> Iterator[list[bytes]]:
    for rows, strays in read_rows(file):
        if strays:
            raise InputError(f"{file}:{strays[0][0]}: expected an MD5 hash, a tab and a sentence")
        if rows and all(map(_EDIT.fullmatch, rows)):
            raise InputError(f"{file}: these are edits: the target sentences come first")
        if not _is_utf8(b"\n".join(rows)):
            raise InputError(f"{file}: not UTF-8, in whose bytes the edits count")
        yield rows


def _sentence(row: bytes) -> bytes:
    """The hash tells whether a last CR belongs to the sentence or to the line end."""
    text = row[HASH + 1 :]
    if text[-1:] == b"\r" and md5(text, usedforsecurity=False).hexdigest().encode() != row[:HASH]:
        return text[:-1]
    return text


def _join(
    targets: list[Run], edits: list[Run], names: dict[str, str], span: range
) -> tuple[bytes, bytes, Made]:
    clean = {row[:HASH]: row for _, rows in read_span(targets, span) for row in rows}
    groups: dict[tuple[bytes, str], list[bytes]] = {}  # each shard makes a pair of its own
    for part, rows in read_span(edits, span):
        for row in rows:
            groups.setdefault((row[: HASH + 1], names[part]), []).append(row)
    made, pairs, set_aside = Made(), [], []
    for (head, shard), rows in sorted(groups.items()):
        if head == _NO_HASH:
            rejects = [(_MALFORMED, row.removeprefix(_NO_HASH)) for row in rows]
        elif target := clean.get(head[:HASH]):
            faulty, rejects = corrupt(sentence := _sentence(target), rows)
            if not rejects:
                pairs.append(b"%b\t%b\n" % (faulty, sentence))
        else:
            made.missing += 1
            continue
        for reason, row in rejects:
            made.rejected[reason] += 1
            set_aside.append(f"{shard}\t{reason}\t".encode(errors="replace") + row + b"\n")
    made.pairs = len(pairs)
    return b"".join(pairs), b"".join(set_aside), made
