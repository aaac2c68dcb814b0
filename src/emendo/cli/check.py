"""List errors as path:line:column: message. The exit status is 1 if there are any."""

import argparse
import sys

from emendo.cli.session import Session, add_shared_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "json"), type=str.lower, default="text")
    add_shared_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from emendo.formats.output import findings, json_line

    session, found = Session(arguments), False
    for result in session.results():
        with session.reporting():
            if arguments.format == "json":
                for correction, _ in result.parts:
                    found |= bool(correction.edits)
                    sys.stdout.write(
                        json_line(correction, result.name if session.several else None)
                    )
                continue
            for finding in findings(result.name, result.lines()):
                found = True
                sys.stdout.write(finding)
    return 2 if session.failed else int(found)
