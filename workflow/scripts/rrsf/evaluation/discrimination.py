"""Uno's C and the AUC at a horizon, with bootstrap intervals."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np

from rrsf._utils.threads import map_concurrently
from rrsf.evaluation.scores import Scores, group_by_patients
from rrsf.evaluation.summary import Resampler
from rrsf.survival.bootstrap import run_bootstrap
from rrsf.survival.horizon import compute_aucs, compute_uno_concordances
from rrsf.survival.pooling import Estimate

METRICS = {"uno": ("uno_c", compute_uno_concordances), "auc": ("auc", compute_aucs)}
"""The column and the function of each metric, by the prefix of its interval's columns."""
Rows = dict[tuple[str, str, float], dict[str, Any]]
"""By model, dataset and months: the counts of cases and controls, and each metric's columns."""


def compute_discriminations(
    members: Iterable[Scores],
    get_months: Callable[[Scores], Iterable[float]],
    metric_names: Sequence[str],
    resampler: Resampler,
) -> Rows:
    """Models that score the same patients share resamples, censoring weights and months."""

    def compute_rows(group: list[Scores]) -> Rows:
        months = sorted(set(get_months(group[0])))
        return _compute_group_rows(group, months, metric_names, resampler) if months else {}

    results = map_concurrently(compute_rows, group_by_patients(members))
    return {key: row for rows in results for key, row in rows.items()}


def _compute_group_rows(
    group: list[Scores], months: list[float], metric_names: Sequence[str], resampler: Resampler
) -> Rows:
    y = group[0].y
    strata = group[0].strata
    dataset = group[0].dataset
    risks = np.array([member.risk for member in group])
    tasks = list(product(months, metric_names))

    def compute_metrics(counts: np.ndarray) -> np.ndarray:
        return np.array([METRICS[name][1](y, risks, time, counts, strata) for time, name in tasks])

    rng = resampler.create_rng(dataset)
    results = run_bootstrap(compute_metrics, len(y), resampler.bootstraps, rng, strata)
    rows: Rows = {}
    for (time, name), replicates in zip(tasks, results, strict=True):
        is_control = y["time"] > time
        counts = {"cases": (y["event"] & ~is_control).sum(), "controls": is_control.sum()}
        effective_count = counts["cases"] if name == "uno" else min(counts.values())
        columns = METRICS[name][0], f"{name}_low", f"{name}_high"
        for member, model_replicates in zip(group, replicates, strict=True):
            estimate = Estimate.from_replicates(model_replicates, effective_count)
            values = np.clip([estimate.value, estimate.low, estimate.high], 0, 1)
            row = rows.setdefault((member.model.name, dataset.name, time), dict(counts))
            row |= dict(zip(columns, values, strict=True))
    return rows
