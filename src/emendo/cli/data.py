"""Rebuild C4_200M; clean, convert, tokenise and describe corpora."""

import argparse
import logging
import sys
from collections.abc import Callable

from emendo.cli import data_c4, data_tools
from emendo.cli.annotate import working
from emendo.cli.values import positive
from emendo.errors import MissingExtraError
from emendo.jobs import Runner
from emendo.machine import usable_cpus

Job = Callable[[argparse.Namespace, Runner], None]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # argparse cannot intermix arguments where there are subcommands.
    parser.parse_intermixed_args = parser.parse_args  # type: ignore[method-assign]
    jobs = parser.add_subparsers(title="jobs", metavar="JOB", required=True)

    def add_job(name: str, job: Job) -> argparse.ArgumentParser:
        own = jobs.add_parser(name, help=job.__doc__, description=job.__doc__)
        own.set_defaults(job=job)
        add = own.add_argument_group("where it runs").add_argument
        add("--jobs", type=positive, metavar="N", help="processes (default: one a core)")
        add("--scheduler", metavar="ADDRESS", help="of a Dask cluster, as tcp://host:8786")
        return own

    data_c4.add_jobs(add_job)
    data_tools.add_jobs(add_job)


def run(arguments: argparse.Namespace) -> int:
    logging.getLogger("distributed.client").disabled = True  # it logs tracebacks of what it raises
    try:
        with working(arguments):
            arguments.job(arguments, Runner(arguments.jobs or usable_cpus(), arguments.scheduler))
    except ModuleNotFoundError as error:
        raise MissingExtraError("data", error.name) from error
    except KeyboardInterrupt as stop:
        print(f"emendo: {stop if stop.args else 'stopped before the end'}", file=sys.stderr)
        raise
    return 0
