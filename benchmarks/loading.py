"""Time the loading of a generated cohort in each format, and report the peak memory.

    python benchmarks/loading.py [--patients 3000] [--genes 60000] [--formats csv parquet]

Each load runs in a process of its own, so that the peak memory is its own. Writing a workbook is
far slower than reading one: ask for xlsx at a smaller size.
"""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from rrsf.cohort.load import load_cohort
from rrsf.config.cohort import CohortEntry
from rrsf.io.download import Downloader

FORMATS = ["csv", "tsv.gz", "parquet", "xlsx"]


def write_files(path: Path, patients: int, genes: int, scale: str, genes_in: str) -> None:
    """An expression table, and beside it a clinical table in another order."""
    rng = np.random.default_rng(0)
    samples = pd.Index([f"P{i}" for i in range(patients)], name="sample")
    clinical = {"time": rng.exponential(30, patients), "event": rng.integers(0, 2, patients)}
    pd.DataFrame(clinical, samples)[::-1].to_csv(path.with_name("clinical.csv"))
    values = rng.normal(rng.uniform(2, 10, genes), size=(patients, genes))
    values = (
        rng.poisson(2**values) if scale == "counts" else 2**values if scale == "linear" else values
    )
    names = pd.Index([f"ENSG{i:011}" for i in rng.permutation(genes)], name="gene")
    frame = pd.DataFrame(values.round(4), samples, names, copy=False)
    frame = frame.T if genes_in == "rows" else frame
    if path.suffix == ".xlsx":
        frame.to_excel(path)
    elif path.suffix == ".parquet":
        frame.to_parquet(path)
    else:
        options = pyarrow.csv.WriteOptions(delimiter="," if path.suffix == ".csv" else "\t")
        with pa.output_stream(path) as file:
            pyarrow.csv.write_csv(pa.Table.from_pandas(frame.reset_index()), file, options)


def measure_loading(path: Path) -> dict[str, object]:
    clinical = str(path.with_name("clinical.csv"))
    entry = CohortEntry(expression=str(path), clinical=clinical, time={"unit": "months"})
    start = time.perf_counter()
    cohort = load_cohort("generated", entry, Downloader(path.parent))
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "file": path.name,
        "file GB": path.stat().st_size / 1e9,
        "values GB": cohort.expression.size * 8 / 1e9,
        "seconds": seconds,
        "peak GB": peak * (1 if sys.platform == "darwin" else 1024) / 1e9,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--patients", type=int, default=3000)
    parser.add_argument("--genes", type=int, default=60_000)
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=FORMATS[:3])
    parser.add_argument("--scale", choices=["log", "linear", "counts"], default="log")
    parser.add_argument("--genes-in", choices=["rows", "columns"], default="rows")
    settings = vars(parser.parse_args())
    rows = []
    with TemporaryDirectory() as directory, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for ending in settings.pop("formats"):
            path = Path(directory, f"expression.{ending}")
            pool.submit(write_files, path, **settings).result()
            rows.append(pool.submit(measure_loading, path).result())
            path.unlink()
    print(pd.DataFrame(rows).round(2).to_string(index=False))


if __name__ == "__main__":
    main()
