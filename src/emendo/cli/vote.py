"""Correct each sentence with the edits that most systems agree on."""

import argparse

from emendo.cli.annotate import add_shared_arguments, read_files, warn, working


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--src", metavar="FILE", help="the sources, unless a hypothesis holds them")
    add(
        "--hyp",
        metavar="FILE",
        action="append",
        required=True,
        help="a system's output; repeatable",
    )
    add("--min-votes", type=int, metavar="N", help="the votes an edit needs (default: over half)")
    add_shared_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    with working(arguments) as workers:
        from emendo.vote.outputs import vote_outputs

        source, hypotheses = read_files(arguments, arguments.hyp)
        election = vote_outputs(source, hypotheses, arguments.lang, arguments.min_votes, workers)
    warn(election.notes)
    for correction in election.corrections:
        print(correction.corrected)
    return 0
