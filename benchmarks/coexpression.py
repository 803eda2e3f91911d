"""Time both co-expression rules against the bare matrix product, on generated data.

    OMP_NUM_THREADS=1 python benchmarks/coexpression.py [--genes 24000] [--patients 120]

Each step runs in a process of its own, so that the peak memory is its own.
"""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd

from rrsf.network.coexpression import link_significant_pairs, link_strongest_neighbours

GENES_PER_MODULE = 300
BLOCK = 1024


def simulate_expression(genes: int, patients: int) -> pd.DataFrame:
    """Modules of genes that follow a common factor, some closely and some loosely."""
    rng = np.random.default_rng(0)
    values = rng.standard_normal((genes, patients))
    for start in range(0, genes, GENES_PER_MODULE):
        module = values[start : start + GENES_PER_MODULE]
        module += np.outer(rng.normal(0, 1.5, len(module)), rng.standard_normal(patients))
    return pd.DataFrame(values.T, copy=False)


def compute_matrix_product(expression: pd.DataFrame) -> None:
    """The least that any rule must do: each pair's dot product once, and nothing kept."""
    vectors = expression.to_numpy().T
    for row in range(0, len(vectors), BLOCK):
        for column in range(row, len(vectors), BLOCK):
            vectors[row : row + BLOCK] @ vectors[column : column + BLOCK].T


STEPS = [compute_matrix_product, link_strongest_neighbours, link_significant_pairs]


def measure_run(step: int, genes: int, patients: int, runs: int) -> dict[str, object]:
    expression = simulate_expression(genes, patients)
    STEPS[step](expression.iloc[:, :100])  # Loads the compiled code.
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        network = STEPS[step](expression)
        seconds.append(time.perf_counter() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "step": STEPS[step].__name__,
        "edges": network.compute_degrees().sum() // 2 if network else 0,
        "seconds": min(seconds),
        "peak GB": peak * (1 if sys.platform == "darwin" else 1024) / 1e9,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--genes", type=int, default=24_000)
    parser.add_argument("--patients", type=int, default=120)
    parser.add_argument("--runs", type=int, default=3, help="the fastest is reported")
    settings = vars(parser.parse_args())
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        rows = [pool.submit(measure_run, step, **settings).result() for step in range(len(STEPS))]
    table = pd.DataFrame(rows)
    table["times the product"] = table["seconds"] / table["seconds"][0]
    print(table.round(2).to_string(index=False))


if __name__ == "__main__":
    main()
