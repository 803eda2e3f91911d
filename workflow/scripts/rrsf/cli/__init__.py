"""The `rrsf` command. Each subcommand imports what it needs, so that all start quickly."""

import atexit
import gc
import os
import sys
from argparse import ArgumentParser
from importlib.metadata import version

from rrsf._utils.errors import USER_ERRORS, format_error
from rrsf.cli import cohorts, init, model_commands, study_commands
from rrsf.cli.options import mark_config_files


def main(arguments: list[str] | None = None) -> None:
    atexit.register(gc.freeze)  # skips the garbage collection at exit
    parser = _build_parser()
    options, snakemake_arguments = parser.parse_known_args(
        mark_config_files(sys.argv[1:] if arguments is None else arguments)
    )
    if snakemake_arguments and options.command is not study_commands.run_studies:
        parser.error(f"unrecognized arguments: {' '.join(snakemake_arguments)}")
    options.snakemake_arguments = snakemake_arguments
    try:
        options.command(options)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, closed the pipe
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except USER_ERRORS as error:
        sys.exit(f"Error: {format_error(error)}")


def _build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        "rrsf", description="Small gene signatures that validate.", suggest_on_error=True
    )
    parser.add_argument("--version", action="version", version=version("rrsf"))
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    init.add_commands(subparsers)
    study_commands.add_commands(subparsers)
    cohorts.add_commands(subparsers)
    model_commands.add_commands(subparsers)
    return parser
