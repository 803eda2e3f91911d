"""The subcommands that work on a config file's studies and cohorts."""

import gc
import json
import os
import sys
from argparse import Namespace, _SubParsersAction
from contextlib import closing
from pathlib import Path

from platformdirs import user_cache_path

from rrsf._utils.cache import create_cache_directory
from rrsf.cli.options import add_command, create_downloader, get_overrides, read_settings
from rrsf.paths import PROFILES, SNAKEFILE

DRY_RUN_FLAGS = {"-n", "--dry-run", "--dryrun"}
GC_THRESHOLD = 100_000
"""Snakemake's start-up is mostly imports, which make little garbage to collect."""
LOADING_MODULES = (
    "snakemake.iocontainers",
    "snakemake.logging",
    "rrsf.io.jobs",
    "rrsf.study.loading",
)
ANALYSIS_MODULES = (
    *("rrsf.methods.study_run", "scipy.optimize", "sklearn.tree"),
    *("rrsf.methods.study_report", "rrsf.report.page", "rrsf.report.workbook"),
    *("matplotlib.backends.backend_pdf", "matplotlib.backends.backend_svg"),
)
"""With their own imports, the modules that the first and the later jobs of every study need."""


def add_commands(subparsers: _SubParsersAction) -> None:
    parser = add_command(subparsers, "run", run_studies)
    parser.add_argument("--cores", "-c", default="all", help="cores to use (default: all)")
    parser.add_argument("--profile", help="slurm, cluster, or the directory of a Snakemake profile")
    parser.add_argument(
        "--overwrite",
        action="append_const",
        dest="config",
        const="overwrite=true",
        help="replace results that another config file wrote under the same study name",
    )

    add_command(subparsers, "check", check_config)

    parser = add_command(subparsers, "characteristics", print_characteristics)
    parser.add_argument("series", help="an accession, such as GSE19161")
    parser.add_argument("--platform", help="one platform of the series")

    parser = add_command(subparsers, "mirror", create_mirror)
    parser.add_argument("directory", type=Path, help="where to put the files")


def run_studies(options: Namespace) -> None:
    """Run the studies of a config file, or the example. Other options go to Snakemake."""
    from rrsf._utils.fork_server import start_server

    gc.set_threshold(GC_THRESHOLD)
    # Matplotlib's default is under HOME, even where XDG_CACHE_HOME is set.
    os.environ.setdefault("MPLCONFIGDIR", str(user_cache_path("rrsf") / "matplotlib"))
    create_cache_directory(user_cache_path("snakemake"))
    runs_local_jobs = not options.profile and DRY_RUN_FLAGS.isdisjoint(options.snakemake_arguments)
    if runs_local_jobs and sys.platform == "linux":  # elsewhere, forking is unsafe
        start_server(LOADING_MODULES, ANALYSIS_MODULES)
    if not options.snakemake_arguments:
        # Snakemake imports these, if it can, only to see whether a rule's `params` hold a table.
        sys.modules |= dict.fromkeys({"pandas", "polars"}.difference(sys.modules))  # type: ignore[arg-type]
    read_settings(options)  # Snakemake would report invalid YAML with a traceback

    from snakemake.cli import main as snakemake
    from snakemake.logging import logger

    from rrsf.cli.progress import ProgressFilter

    arguments = [*options.snakemake_arguments, "--snakefile", str(SNAKEFILE)]
    arguments += ["--cores", options.cores]
    if options.profile:
        bundled = PROFILES / options.profile
        arguments += ["--profile", str(bundled if bundled.is_dir() else options.profile)]
    if options.configfile:
        arguments += ["--configfile", *(str(path.resolve()) for path in options.configfile)]
    if overrides := get_overrides(options):
        if "mirror" in overrides:  # Snakemake parses each value as YAML
            overrides["mirror"] = json.dumps(overrides["mirror"], ensure_ascii=False)
        arguments += ["--config", *(f"{key}={value}" for key, value in overrides.items())]
    flags = {*DRY_RUN_FLAGS, "--verbose", "--quiet", "-q"}
    progress = ProgressFilter(hides_start=not options.snakemake_arguments)
    if flags.isdisjoint(options.snakemake_arguments):
        logger.addFilter(progress)
        arguments += ["--quiet", "rules", "host"]
    with closing(progress):
        snakemake(arguments)


def check_config(options: Namespace) -> None:
    """Show each study's patients, events, follow-up and gene overlap. Nothing is fitted."""
    from rrsf._utils.threads import use_threads
    from rrsf.cli.check import check_studies
    from rrsf.cli.download_plan import describe_downloads

    settings = read_settings(options)
    downloader = create_downloader(settings)
    if downloads := describe_downloads(settings, downloader.cache):
        print(downloads, end="\n\n", flush=True)
    with use_threads():
        for text in check_studies(settings, downloader):
            print(text, end="\n\n")


def print_characteristics(options: Namespace) -> None:
    """List the fields of a GEO series and their values, to help write its entry."""
    from rrsf.io.results import write_table
    from rrsf.sources.geo import series

    downloader = create_downloader(read_settings(options))
    write_table(
        series.list_characteristics(options.series, downloader, options.platform), sys.stdout
    )


def create_mirror(options: Namespace) -> None:
    """Download all that a config file needs into a directory, for a machine without internet."""
    from rrsf.cli.check import download_all

    settings = read_settings(options)
    download_all(settings, create_downloader(settings, options.directory))
    print(f"Set `mirror: {options.directory.resolve()}`, or the path of your copy of it.")
