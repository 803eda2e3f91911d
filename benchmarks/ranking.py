"""Time mRMR and ReliefF at their papers' sizes and at ten times them, on generated data.

OMP_NUM_THREADS=1 python benchmarks/ranking.py [--scale 10]
"""

import argparse
import timeit
from functools import partial

import numpy as np
import pandas as pd

from rrsf.classification.information import rank_by_mrmr
from rrsf.classification.relief import rank_by_relieff

# Each ranking with its paper's classes, genes and patients.
CASES = {
    "mRMR, 500 genes": (partial(rank_by_mrmr, length=500), 4, 10_000, 290),
    "ReliefF, 10 neighbours": (partial(rank_by_relieff, neighbours=10), 2, 12_727, 94),
}
INFORMATIVE = 50


def simulate_classes(n_classes: int, genes: int, patients: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    X, classes = rng.standard_normal((patients, genes)), rng.integers(n_classes, size=patients)
    X[:, :INFORMATIVE] += 0.5 * classes[:, None]
    return X, classes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scale", type=int, default=10, help="times the genes, then the patients")
    parser.add_argument("--runs", type=int, default=3, help="the fastest is reported")
    settings, rows = parser.parse_args(), []
    for name, (rank, n_classes, genes, patients) in CASES.items():
        sizes = [
            (genes, patients),
            (genes * settings.scale, patients),
            (genes, patients * settings.scale),
        ]
        for size in dict.fromkeys(sizes):
            run = partial(rank, *simulate_classes(n_classes, *size), [np.arange(size[1])])
            rows.append((name, *size, min(timeit.repeat(run, number=1, repeat=settings.runs))))
    table = pd.DataFrame(rows, columns=["ranking", "genes", "patients", "seconds"])
    print(table.round(2).to_string(index=False))


if __name__ == "__main__":
    main()
