"""Running a stage function as a Snakemake job."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from rrsf._utils.logging import configure_logging
from rrsf._utils.threads import use_threads
from rrsf.io.results import get_tables, write_table
from rrsf.io.work_files import load_pickle, save_pickle


def run_stage(stage: Callable[..., Any], job: Any, **arguments: Any) -> None:
    """Call `stage` with the named inputs and parameters of `job`, and write its outputs.

    An empty input is not passed. A TSV output receives the table that is named as its file, and
    any other named output the result's field of that name.
    """
    configure_logging(job.log[0])
    for name, paths in job.input.items():
        if paths:
            is_single = isinstance(paths, str)
            arguments[name] = load_pickle(paths) if is_single else list(map(load_pickle, paths))
    arguments |= {name: value for name, value in job.params.items() if name != "code"}
    with use_threads(job.threads):
        result = stage(**arguments)
    for path in map(Path, job.output):
        if path.suffix == ".tsv":
            write_table(get_tables(result)[path.stem], path)
    for name, path in job.output.items():
        if isinstance(path, str) and path.endswith(".npz"):
            getattr(result, name).save(path)
        elif isinstance(path, str) and not path.endswith(".tsv"):
            save_pickle(getattr(result, name), path)
