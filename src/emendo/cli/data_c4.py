"""The two jobs of `emendo data` that rebuild C4_200M."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from emendo.cli.annotate import warn
from emendo.errors import EmendoError
from emendo.jobs import Runner

_EDITS = "a shard of edits, or a folder of them"


def add_jobs(add_job: Callable[..., argparse.ArgumentParser]) -> None:
    add = add_job("c4-targets", targets).add_argument
    add("edits", type=Path, metavar="EDITS", help=_EDITS)
    add("c4", type=Path, metavar="C4_DIR", help="*train*.json.gz, or TensorFlow's records")
    add("out", type=Path, metavar="OUT", help="gets md5 TAB sentence, sorted by hash")
    languages = ["en", "de", "es", "ro", "ru"]
    add("--lang", choices=languages, type=str.lower, help="the edition, where C4_DIR has several")
    add = add_job("c4-pairs", pairs).add_argument
    add("targets", type=Path, metavar="TARGETS", help="what c4-targets wrote")
    add("edits", type=Path, metavar="EDITS", help=_EDITS)
    add("out", type=Path, metavar="OUT", help="gets faulty TAB clean")
    add("--rejects", type=Path, metavar="FILE", help="for unusable rows (default: OUT.rejects)")


def targets(arguments: argparse.Namespace, runner: Runner) -> None:
    """find C4_200M's clean sentences in C4"""
    from emendo.data.c4.targets import write_targets

    out = _file(arguments.out, "target_sentences.tsv")
    with _resumable(out):
        done = write_targets(arguments.edits, arguments.c4, out, arguments.lang, runner)
    notes = _reuse(done.reused)
    if done.files < done.files_in_all:
        notes.append(f"{arguments.c4} has only {done.files:,} of {done.files_in_all:,} files")
    warn([*notes, f"{done.found:,} sentences found, {done.missing:,} missing from C4"])


def pairs(arguments: argparse.Namespace, runner: Runner) -> None:
    """apply C4_200M's edits to the clean sentences"""
    from emendo.data.c4.pairs import rejects_path, write_pairs

    out = _file(arguments.out, "sentence_pairs.tsv")
    rejects = arguments.rejects or rejects_path(out)
    with _resumable(out):
        done = write_pairs(arguments.targets, arguments.edits, out, rejects, runner)
    counts = f"{done.pairs:,} pairs written, {done.missing:,} sentences missing from the targets"
    reasons = [f"{rejects}: {count:,} {reason}" for reason, count in done.rejected.most_common()]
    warn([*_reuse(done.reused), f"{counts}, {done.rejected.total():,} rows rejected", *reasons])


def _file(out: Path, name: str) -> Path:
    return out / name if out.is_dir() else out


def _reuse(count: int) -> list[str]:
    return [f"carried on from an earlier run, which had read {count:,} files"] if count else []


@contextmanager
def _resumable(out: Path) -> Iterator[None]:
    """Where a job that fails has left work behind, say so."""
    from emendo.data.c4.workspace import folder_for

    advice = f"{out} was not written: run the same command again to carry on"
    try:
        yield
    except KeyboardInterrupt:
        raise KeyboardInterrupt(f"stopped; {advice}") from None
    except (EmendoError, OSError) as error:
        if not any(folder_for(out).glob("*-*")):
            raise
        named = isinstance(error, OSError) and error.filename
        cause = f"{named}: {getattr(error, 'strerror', '')}" if named else error
        raise EmendoError(f"{cause}; {advice}") from error
