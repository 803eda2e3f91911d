"""Patient characteristics of each cohort, tested against the training dataset."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import scipy  # it imports `stats`, which takes half a second, on first use

from rrsf._utils.frames import format_categories
from rrsf._utils.seeds import create_rng
from rrsf.learners.clinical import MAX_CATEGORICAL_VALUES
from rrsf.study.dataset import Dataset
from rrsf.survival.curves import compute_survival_quantiles
from rrsf.survival.logrank import run_logrank_test

COLUMNS = ["variable", "level", "cohort", "known", "count", "median", "q1", "q3", "test", "p"]
EVENT_VARIABLE = "Event in follow-up"
TIME_VARIABLE = "Months to event"
MIN_EXPECTED_COUNT = 5
Rows = Iterator[dict[str, Any]]


def build_characteristics_table(datasets: list[Dataset], seed: int) -> pd.DataFrame:
    """Return a row for each variable, level and dataset. Tests are against `datasets[0]`."""
    rows = []
    validation_names = {dataset.name for dataset in datasets if dataset.role == "validation"}
    describe_variable = partial(
        _describe_variable,
        training_name=datasets[0].name,
        validation_names=validation_names,
        seed=seed,
    )
    described_names = set()  # a label that is named as a covariate would repeat its rows
    for source in ("covariates", "labels"):
        tables = {dataset.name: getattr(dataset, source) for dataset in datasets}
        for name in dict.fromkeys(name for table in tables.values() for name in table):
            if name in described_names:
                continue
            described_names.add(name)
            values = {
                dataset_name: table[name].dropna()
                for dataset_name, table in tables.items()
                if name in table
            }
            rows += [{"variable": name} | row for row in describe_variable(values)]
    with_outcomes = [
        subset for dataset in datasets if len(subset := dataset.drop_unknown_outcomes())
    ]
    # A dataset whose endpoint differs from the training endpoint is described but not tested.
    same_endpoint = {
        dataset.name for dataset in with_outcomes if dataset.endpoint == datasets[0].endpoint
    }
    events = {
        dataset.name: pd.Series(np.where(dataset.y["event"], "yes", "no"))
        for dataset in with_outcomes
    }
    outcomes = [{"variable": EVENT_VARIABLE} | row for row in describe_variable(events)]
    outcomes += [
        {"variable": TIME_VARIABLE} | _describe_event_times(dataset, datasets[0])
        for dataset in with_outcomes
    ]
    rows += [
        row | ({} if row["cohort"] in same_endpoint else {"test": None, "p": np.nan})
        for row in outcomes
    ]
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table if datasets[0].role == "train" else table.assign(test=None, p=np.nan)


def _describe_variable(
    values: dict[str, pd.Series], training_name: str, validation_names: set[str], seed: int
) -> Rows:
    values = {dataset_name: series for dataset_name, series in values.items() if len(series)}
    is_numeric = all(series.dtype.kind == "f" for series in values.values())
    if (
        is_numeric
        and len({value for series in values.values() for value in series}) > MAX_CATEGORICAL_VALUES
    ):
        return _describe_continuous(values, training_name)
    return _describe_categorical(
        {dataset_name: format_categories(series) for dataset_name, series in values.items()},
        training_name,
        validation_names,
        seed,
    )


def _describe_continuous(values: dict[str, pd.Series], training_name: str) -> Rows:
    for dataset_name, series in values.items():
        q1, median, q3 = series.quantile([0.25, 0.5, 0.75])
        row = {"cohort": dataset_name, "known": len(series), "median": median, "q1": q1, "q3": q3}
        if dataset_name != training_name and training_name in values:
            p = scipy.stats.mannwhitneyu(series, values[training_name]).pvalue
            row |= {"test": "Wilcoxon rank-sum", "p": p}
        yield row


def _describe_categorical(
    values: dict[str, pd.Series], training_name: str, validation_names: set[str], seed: int
) -> Rows:
    counts = pd.DataFrame(
        {dataset_name: series.value_counts() for dataset_name, series in values.items()}
    )
    counts = counts.fillna(0).astype(int).sort_index()
    for dataset_name, series in values.items():
        is_tested = dataset_name != training_name and training_name in values
        if is_tested and dataset_name in validation_names:
            is_tested = not _has_mismatched_levels(counts[training_name], counts[dataset_name])
        test = (
            _test_counts(counts[[training_name, dataset_name]].to_numpy(), seed)
            if is_tested
            else {}
        )
        for level, count in counts[dataset_name].items():
            row = {"level": level, "cohort": dataset_name, "known": len(series), "count": count}
            yield row | test


def _has_mismatched_levels(first: pd.Series, second: pd.Series) -> bool:
    """Return whether each cohort has a frequent level that the other lacks, as with M and male."""
    pairs = (first, second), (second, first)
    return all(
        (counts[other_counts == 0] >= MIN_EXPECTED_COUNT).any() for counts, other_counts in pairs
    )


def _test_counts(counts: np.ndarray, seed: int) -> dict[str, Any]:
    counts = counts[counts.any(axis=1)]
    if len(counts) < 2:
        return {}
    if len(counts) == 2:
        return {"test": "Fisher", "p": scipy.stats.fisher_exact(counts).pvalue}
    chi_squared = scipy.stats.chi2_contingency(counts)
    if chi_squared.expected_freq.min() >= MIN_EXPECTED_COUNT:
        return {"test": "chi-squared", "p": chi_squared.pvalue}
    method = scipy.stats.MonteCarloMethod(rng=create_rng(seed, "Fisher"))
    return {
        "test": "Fisher, simulated",
        "p": scipy.stats.fisher_exact(counts, method=method).pvalue,
    }


def _describe_event_times(dataset: Dataset, training: Dataset) -> dict[str, Any]:
    """Return the Kaplan-Meier quartiles (NaN if not reached) and a log-rank P against training."""
    training = training.drop_unknown_outcomes()
    y = dataset.y
    q1, median, q3 = compute_survival_quantiles(y, [0.25, 0.5, 0.75])
    row = {"cohort": dataset.name, "known": len(y), "median": median, "q1": q1, "q3": q3}
    if dataset.name == training.name:
        return row
    groups = np.repeat([0, 1], [len(y), len(training)])
    # A test split comes from the training cohorts, so its test is stratified by cohort.
    strata = np.concatenate([dataset.origin, training.origin]) if dataset.role == "test" else None
    test = run_logrank_test(np.concatenate([y, training.y]), groups, strata)
    return row | {"test": "log-rank", "p": test.p}
