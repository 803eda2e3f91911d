"""A user's directory of generated cohorts, for the benchmarks that run the whole workflow."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

MODULE = 50
"""Genes that follow one factor. The first few factors carry the risk."""


def write_cohort(directory: Path, name: str, patients: int, genes: int) -> dict[str, Any]:
    rng = np.random.default_rng(list(name.encode()))
    factors = rng.standard_normal((genes // MODULE + 1, patients), np.float32)
    values = rng.standard_normal((genes, patients), np.float32) + 8
    values += 0.7 * factors.repeat(MODULE, axis=0)[:genes]
    samples, risk = [f"{name}{k}" for k in range(patients)], factors[:3].sum(axis=0)
    expression = pd.DataFrame(values, [f"G{k}" for k in range(genes)], samples)
    expression.rename_axis("gene").reset_index().to_parquet(directory / f"{name}.parquet")
    death, censoring = rng.exponential(40 * np.exp(-0.5 * risk)), rng.uniform(10, 120, patients)
    clinical = {
        "sample": samples,
        "time": np.minimum(death, censoring).round(2),
        "event": (death <= censoring).astype(int),
        "age": rng.normal(60, 10, patients).round(),
        "stage": pd.qcut(risk + rng.normal(size=patients), 4, ["I", "II", "III", "IV"]),
        "recurrence": np.where(death < 36, "yes", "no"),
        "msi": np.where(factors[0] > 0.8, "MSI-H", "MSS"),
    }
    pd.DataFrame(clinical).to_csv(directory / f"{name}.csv", index=False)
    return {
        "expression": f"{name}.parquet",
        "clinical": f"{name}.csv",
        "time": {"unit": "months"},
        "covariates": ["age"],
        "labels": ["stage", "recurrence", "msi"],
    }


def write_project(directory: Path, patients: int, genes: int, studies: dict[str, Any]) -> None:
    """Cohort `a` trains, and `b`, a third of its size, validates."""
    directory.mkdir(parents=True, exist_ok=True)
    sizes = {"a": patients, "b": max(patients // 3, 30)}
    cohorts = {name: write_cohort(directory, name, size, genes) for name, size in sizes.items()}
    rng = np.random.default_rng(0)
    with (directory / "sets.gmt").open("w") as file:
        for number in range(genes // 8):
            members = (rng.integers(genes) + rng.integers(0, 100, rng.integers(5, 60))) % genes
            print(f"set {number}", "", *(f"G{k}" for k in members), sep="\t", file=file)
    studies = {name: {"train": "a", "validate": "b"} | keys for name, keys in studies.items()}
    (directory / "my.yaml").write_text(yaml.safe_dump({"cohorts": cohorts, "studies": studies}))


def build_command(*options: str) -> list[str]:
    return [sys.executable, "-m", "rrsf", "run", *options, "--configfile", "my.yaml"]


def run_workflow(directory: Path, *options: str) -> subprocess.CompletedProcess[str]:
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(build_command(*options), cwd=directory, text=True, **output)


def complete_workflow(directory: Path, *options: str) -> str:
    """Run to the end, and return what the terminal showed."""
    done = run_workflow(directory, *options)
    if done.returncode:
        sys.exit(done.stdout)
    return done.stdout


def read_table_bytes(directory: Path) -> dict[Path, bytes]:
    return {
        file.relative_to(directory): file.read_bytes()
        for file in directory.glob("results/*/tables/*")
    }
