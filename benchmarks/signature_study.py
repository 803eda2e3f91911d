"""Time `method: signature` beside the usual analysis in R, on three ovarian cohorts.

    python benchmarks/signature_study.py [--mirror DIRECTORY] [--r-seconds 127] [--cold]

Both sides read the same text files. R needs data.table, glmnet and survival. rrsf runs with its
defaults and `cancer: ovary`, so with the prior, the baselines and every comparison. Its downloads
are cached and its kernels compiled by a first run, which is not timed.
"""

import argparse
import os
import shutil
import subprocess
import time
from collections.abc import Callable
from compileall import compile_dir
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import pandas as pd
import yaml
from generated import complete_workflow

import rrsf
from rrsf.paths import PACKAGE

TRAINING, *VALIDATION = COHORTS = ["ovary_gse9891", "ovary_gse26193", "ovary_gse32062"]
R_ROUTE = "R, screen and lasso"
STUDY = {"method": "signature", "cancer": "ovary"}


def export_cohort(name: str, mirror: str | None) -> dict[str, Any]:
    """Write a catalogue cohort as text files in the working directory, and return their entry."""
    cohort = rrsf.load_cohort(name, mirror=mirror)
    files = {key: f"{name}_{key}.tsv" for key in ("expression", "clinical")}
    cohort.expression.T.round(6).to_csv(files["expression"], sep="\t", index_label="gene")
    clinical = cohort.endpoints["os"].join(cohort.covariates)
    clinical.to_csv(files["clinical"], sep="\t", index_label="sample")
    return files | {"time": {"unit": "months"}, "covariates": list(cohort.covariates)}


def write_project(mirror: str | None) -> None:
    config = {
        "cohorts": {f"my_{name}": export_cohort(name, mirror) for name in COHORTS},
        "studies": {
            "ovary": STUDY
            | {"train": f"my_{TRAINING}", "validate": [f"my_{name}" for name in VALIDATION]}
        },
        "mirror": mirror,
    }
    Path("my.yaml").write_text(yaml.safe_dump(config, sort_keys=False))


def measure_seconds(function: Callable[[], object]) -> float:
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def run_r() -> None:
    script = Path(__file__).with_suffix(".R")
    subprocess.run(["Rscript", script, ".", *COHORTS], check=True)


def run_from_files(cores: int) -> None:
    for name in ("results", "logs", ".snakemake", "resources/cohorts"):
        shutil.rmtree(name, ignore_errors=True)
    complete_workflow(Path(), "--cores", str(cores))


def run_without_compiled_kernels(cores: int) -> None:
    with TemporaryDirectory() as cache, patch.dict(os.environ, NUMBA_CACHE_DIR=cache):
        run_from_files(cores)


def load_study_call(options: argparse.Namespace) -> Callable[[], object]:
    entries = yaml.safe_load(Path("my.yaml").read_text())["cohorts"]
    training, *validation = (rrsf.load_cohort(name, **keys) for name, keys in entries.items())
    keys = STUDY | {"mirror": options.mirror, "threads": options.cores, "progress": False}
    return partial(rrsf.run_study, training, validation, **keys)


def measure_first_call(options: argparse.Namespace) -> float:
    return measure_seconds(load_study_call(options))


def measure_in_new_process(options: argparse.Namespace) -> float:
    """The first call also imports libraries and loads compiled kernels."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure_first_call, options).result()


def measure_routes(options: argparse.Namespace) -> pd.DataFrame:
    """Return the seconds by round and route. Routes alternate, as the machine's speed drifts."""
    run_study = load_study_call(options)
    compile_dir(PACKAGE, quiet=1)  # as pip does
    print(run_study(), flush=True)
    routes = {
        R_ROUTE: lambda: options.r_seconds or measure_seconds(run_r),
        "rrsf run, files to report": partial(
            measure_seconds, partial(run_from_files, options.cores)
        ),
        "run_study, memory to tables": partial(measure_seconds, run_study),
        "run_study, first call of a process": partial(measure_in_new_process, options),
    }
    if options.cold:
        run = partial(run_without_compiled_kernels, options.cores)
        routes["rrsf run, empty Numba cache"] = partial(measure_seconds, run)
    return pd.DataFrame(
        {name: measure() for name, measure in routes.items()} for _ in range(options.repeats)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--mirror", help="a directory or base URL to download from")
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3, help="timed runs of each route")
    parser.add_argument("--r-seconds", type=float, help="skip R, and compare with this time")
    parser.add_argument("--cold", action="store_true", help="also run with an empty Numba cache")
    parser.add_argument("--keep", type=Path, help="run in this directory, and reuse its files")
    options = parser.parse_args()
    if options.mirror and Path(options.mirror).is_dir():
        options.mirror = str(Path(options.mirror).resolve())
    with TemporaryDirectory() as temporary:
        directory = options.keep or Path(temporary)
        directory.mkdir(parents=True, exist_ok=True)
        with chdir(directory):
            if not Path("my.yaml").exists():
                write_project(options.mirror)
            seconds = measure_routes(options)
    table = seconds.agg(["median", "min", "max"]).T
    table["speed-up"] = table.loc[R_ROUTE, "median"] / table["median"]
    print(table.round(1).to_string())


if __name__ == "__main__":
    main()
